// What each Unicode character is to the tokeniser. The facts come from the host's Unicode tables,
// a page at a time as texts need them, so none are compiled in and start-up reads only one page.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace affectcore::text {

// Folding keeps it, as Maße and Masse are two words.
constexpr std::string_view kSharpS = "\xC3\x9F";

enum class Kind : std::uint8_t {
  other,  // Ends a word and a phrase.
  stop,   // Ends a clause too.
  space,
  letter,      // Digits included.
  mark,        // Belongs to the letter before it.
  apostrophe,  // Belongs to a word if it stands between letters.
  hyphen,      // Joins two words into a phrase if it stands between letters.
  symbol,      // A token by itself, such as an emoji.
  invisible,
};

struct Character {
  static constexpr std::size_t kMostBytes = 12;

  char folded[kMostBytes] = {};  // Case-folded, decomposed UTF-8.
  std::uint8_t size = 0;
  std::uint8_t combining_class = 0;
  Kind kind = Kind::other;
  bool is_capital = false;
};

class Alphabet {
 public:
  static constexpr std::size_t kPageSize = 256;
  using Page = std::array<Character, kPageSize>;
  // Describes the page that starts at a code point. Any thread may call it.
  using Describe = std::function<Page(char32_t)>;

  // The text of each HTML entity, by its name: "amp".
  using Entities = std::map<std::string, std::string, std::less<>>;

  explicit Alphabet(Describe describe, Entities entities = {});
  Alphabet(const Alphabet&) = delete;
  Alphabet& operator=(const Alphabet&) = delete;
  ~Alphabet();

  // Steps over the character at `at`, which is before `end`. A byte that is not UTF-8 is `other`.
  const Character& read(const char*& at, const char* end) const {
    const auto lead = static_cast<unsigned char>(*at++);
    return lead < 0x80 ? first_page_[lead] : read_rest(lead, at, end);
  }

  Kind kind_at(const char* at, const char* end) const {
    return at < end ? read(at, end).kind : Kind::space;
  }

  // Whether I is the capital of a dotless i, as in Turkish.
  bool is_turkic() const { return first_page_['I'].size > 1; }

  const std::string* entity(std::string_view name) const {
    const auto found = entities_.find(name);
    return found == entities_.end() ? nullptr : &found->second;
  }

 private:
  static constexpr char32_t kCodePoints = 0x110000;

  const Character& read_rest(unsigned lead, const char*& at, const char* end) const {
    static constexpr Character invalid;
    static constexpr char32_t least[] = {0, 0x80, 0x800, 0x10000};
    const int rest = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
    if (lead < 0xC2 || lead > 0xF4 || end - at < rest) return invalid;
    char32_t code = lead & (0x3Fu >> rest);
    for (int i = 0; i < rest; ++i) {
      if ((at[i] & 0xC0) != 0x80) return invalid;
      code = code << 6 | (at[i] & 0x3F);
    }
    if (code < least[rest] || code >= kCodePoints) return invalid;
    at += rest;
    const Page* page = pages_[code / kPageSize].load(std::memory_order_acquire);
    return (page ? *page : load(code / kPageSize))[code % kPageSize];
  }

  const Page& load(std::size_t page) const;

  Describe describe_;
  Page first_page_;
  Entities entities_;
  mutable std::array<std::atomic<const Page*>, kCodePoints / kPageSize> pages_{};
};

}  // namespace affectcore::text
