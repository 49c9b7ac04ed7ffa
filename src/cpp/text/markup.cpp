#include "text/markup.hpp"

#include <algorithm>
#include <string_view>

namespace affectcore::text {
namespace {

constexpr std::ptrdiff_t kLongestName = 64;

bool is_one_of(const char* at, const char* end, std::string_view bytes) {
  return at < end &&
         std::any_of(bytes.begin(), bytes.end(), [&](char b) { return b == lower(*at); });
}

template <class Wanted>
const char* skip_while(const Alphabet& alphabet, const char* at, const char* end, Wanted wanted) {
  for (const char* next = at; at < end; at = next) {
    if (!wanted(*at, alphabet.read(next, end).kind)) break;
  }
  return at;
}

// ASCII letters and digits, in parts joined by single signs: a host, or the user in an address.
struct Name {
  const char* end;
  const char* last_sign = nullptr;

  bool dotted() const { return last_sign && *last_sign == '.'; }
};

Name read_name(const char* at, const char* end) {
  Name name{at};
  for (; name.end < end; ++name.end) {
    if (name.end - at > kLongestName) return {at};
    if (is_alphanumeric(*name.end)) continue;
    const bool joins = name.end > at && name.end + 1 < end && is_alphanumeric(name.end[1]);
    if (!joins || !is_one_of(name.end, end, "._+-")) break;
    name.last_sign = name.end;
  }
  return name.end - at > kLongestName ? Name{at} : name;
}

bool has_common_domain(const Name& name) {
  if (name.end - name.last_sign != 4) return false;
  for (const auto domain : {".com", ".org", ".net", ".edu", ".gov"}) {
    if (starts_with(name.last_sign, name.end, domain)) return true;
  }
  return false;
}

}  // namespace

const char* skip_address(const Alphabet& alphabet, const char* at, const char* end) {
  const auto to_space = [&] {
    return skip_while(alphabet, at, end, [](char, Kind kind) { return kind != Kind::space; });
  };
  if (starts_with(at, end, "www.") && end - at > 4 && is_alphanumeric(at[4])) return to_space();
  const Name name = read_name(at, end);
  if (!name.last_sign && starts_with(name.end, end, "://")) return to_space();
  if (starts_with(name.end, end, "@")) {
    const Name host = read_name(name.end + 1, end);
    if (host.dotted()) return host.end;
  }
  if (!name.dotted()) return at;
  const bool has_path = starts_with(name.end, end, "/");
  if (has_common_domain(name)) return has_path ? to_space() : name.end;
  return has_path && name.end - name.last_sign == 3 ? to_space() : at;
}

const char* skip_handle(const Alphabet& alphabet, const char* at, const char* end) {
  const char* after = std::find_if_not(at + 1, end, is_alphanumeric);
  after = skip_while(alphabet, after, end, [](char byte, Kind kind) {
    return kind == Kind::letter || kind == Kind::mark || byte == '_';
  });
  return after > at + 1 ? after : at;
}

const char* skip_emoticon(const Alphabet& alphabet, const char* at, const char* end) {
  const auto ends_word = [&](const char* after) {
    const Kind kind = alphabet.kind_at(after, end);
    return kind != Kind::letter && kind != Kind::mark;
  };
  if (starts_with(at, end, "<3") && ends_word(at + 2)) return at + 2;
  if (!is_one_of(at, end, ":;=")) return at;
  const char* mouth = at + 1 + is_one_of(at + 1, end, "-'^");
  if (is_one_of(mouth, end, "()[]")) return mouth + 1;
  return is_one_of(mouth, end, "dpos/\\|*") && ends_word(mouth + 1) ? mouth + 1 : at;
}

}  // namespace affectcore::text
