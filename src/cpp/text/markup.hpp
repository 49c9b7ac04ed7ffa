// The parts of a text that are not words. Each function gives the end of such a part if one starts
// at `at`, and `at` itself if none does. None looks further ahead than a fixed number of bytes
// without consuming them, which keeps tokenising linear.
#pragma once

#include <algorithm>
#include <string_view>

#include "text/alphabet.hpp"

namespace affectcore::text {

inline char lower(char byte) { return byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte; }

inline bool is_alphanumeric(char byte) {
  return (static_cast<unsigned char>((byte | 0x20) - 'a') < 26) |
         (static_cast<unsigned char>(byte - '0') < 10);
}

inline bool is_blank(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

// In any case; `prefix` is in lower case.
inline bool starts_with(const char* at, const char* end, std::string_view prefix) {
  return static_cast<std::size_t>(end - at) >= prefix.size() &&
         std::equal(prefix.begin(), prefix.end(), at, [](char a, char b) { return a == lower(b); });
}

// A web or e-mail address: https://a.b/c, www.a.b, a.com, bit.ly/c, a@b.c
const char* skip_address(const Alphabet& alphabet, const char* at, const char* end);
// A sign and the name after it: @name, #name
const char* skip_handle(const Alphabet& alphabet, const char* at, const char* end);
// :) ;-D :'( <3
const char* skip_emoticon(const Alphabet& alphabet, const char* at, const char* end);

}  // namespace affectcore::text
