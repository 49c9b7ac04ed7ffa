#include "text/html.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "text/ascii.hpp"
#include "text/markup.hpp"

namespace affectcore::text {
namespace {

constexpr std::size_t kLongestName = 32;
constexpr auto npos = std::string_view::npos;

void append_utf8(std::string& to, std::uint32_t code) {
  static constexpr unsigned leads[] = {0, 0xC0, 0xE0, 0xF0};
  int rest = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  to += static_cast<char>(leads[rest] | code >> 6 * rest);
  while (rest--) to += static_cast<char>(0x80 | (code >> 6 * rest & 0x3F));
}

// `name` is what stands between the ampersand and the semicolon: "rsquo", "#39" or "#x27".
bool append_entity(const Alphabet& alphabet, std::string_view name, std::string& to) {
  if (const std::string* known = alphabet.entity(name)) {
    to += *known;
    return true;
  }
  if (name.size() < 2 || name[0] != '#') return false;
  const bool is_hex = lower(name[1]) == 'x';
  std::uint32_t code = 0;
  const char* const end = name.data() + name.size();
  const auto read = std::from_chars(name.data() + 1 + is_hex, end, code, is_hex ? 16 : 10);
  if (read.ec != std::errc() || read.ptr != end || code > 0x10FFFF) return false;
  append_utf8(to, code);
  return true;
}

void decode_entities(const Alphabet& alphabet, std::string_view text, std::string& to) {
  for (std::size_t at; (at = text.find('&')) != npos;) {
    to += text.substr(0, at);
    text.remove_prefix(at + 1);
    // Texts are often escaped twice: &amp;quot;
    while (text.substr(0, 4) == "amp;") text.remove_prefix(4);
    const std::size_t size = text.substr(0, kLongestName).find(';');
    if (size != npos && append_entity(alphabet, text.substr(0, size), to)) {
      text.remove_prefix(size + 1);
    } else {
      to += '&';
    }
  }
  to += text;
}

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::any_of(names.begin(), names.end(), [&](std::string_view other) {
    return name.size() == other.size() &&
           starts_with(name.data(), name.data() + name.size(), other);
  });
}

struct Tag {
  std::size_t size = 0;  // Zero if there is no tag.
  std::string_view name = {};
};

// `text` starts with '<'. Words after a name must hold an attribute, or "a <b and c> d" were a tag.
Tag read_tag(std::string_view text) {
  const std::size_t close = text.find_first_of("<>", 1);
  if (close == npos || text[close] != '>') return {};
  std::string_view inside = text.substr(1, close - 1);
  const bool declares = !inside.empty() && (inside[0] == '!' || inside[0] == '?');
  if (declares || (!inside.empty() && inside[0] == '/')) inside.remove_prefix(1);
  if (inside.empty() || lower(inside[0]) < 'a' || lower(inside[0]) > 'z') return {};
  std::size_t size = 0;
  while (size < inside.size() &&
         (is_alphanumeric(inside[size]) || inside[size] == ':' || inside[size] == '-')) {
    ++size;
  }
  const std::string_view rest = inside.substr(size);
  const bool is_bare = rest.find_first_not_of(" \t\r\n/") == npos;
  if (!is_bare && !(is_blank(rest[0]) && (declares || rest.find('=') != npos))) return {};
  return {close + 1, inside.substr(0, size)};
}

// In place, as no tag is shorter than what replaces it.
void remove_tags(std::string& buffer) {
  std::string_view text = buffer;
  std::size_t size = 0;
  const auto keep = [&](std::string_view part) {
    std::memmove(buffer.data() + size, part.data(), part.size());
    size += part.size();
  };
  bool comments_end = true, scripts_end = true;  // One search in vain is enough.
  for (std::size_t at; (at = text.find('<')) != npos;) {
    keep(text.substr(0, at));
    text.remove_prefix(at);
    if (comments_end && text.substr(0, 4) == "<!--") {
      const std::size_t end = text.find("-->");
      if ((comments_end = end != npos)) {
        text.remove_prefix(end + 3);
        continue;
      }
    }
    const Tag tag = read_tag(text);
    if (tag.size == 0) {
      keep(text.substr(0, 1));
      text.remove_prefix(1);
      continue;
    }
    const bool opens_code = text[1] != '/' && is_among(tag.name, {"script", "style"});
    text.remove_prefix(tag.size);
    if (opens_code && scripts_end) {
      const std::size_t end = text.find("</" + std::string(tag.name));
      if ((scripts_end = end != npos)) text.remove_prefix(end);
    }
    if (!is_among(tag.name, {"a", "abbr", "b", "big", "c", "cite", "code", "del", "em", "font", "i",
                             "ins", "mark", "s", "small", "span", "strong", "u", "wbr"})) {
      keep("\n\n");
    }
  }
  keep(text);
  buffer.resize(size);
}

}  // namespace

std::string_view without_html(const Alphabet& alphabet, std::string_view text,
                              std::string& buffer) {
  if (!ascii::holds_either(text, '&', '<')) return text;
  buffer.clear();
  decode_entities(alphabet, text, buffer);
  remove_tags(buffer);
  return buffer;
}

}  // namespace affectcore::text
