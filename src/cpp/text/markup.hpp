// The parts of a text that are not words. Each function gives the end of such a part if one starts
// at `at`, and `at` itself if none does. None looks further ahead than a fixed number of bytes
// without consuming them, which keeps tokenising linear.
#pragma once

#include "text/alphabet.hpp"

namespace affectcore::text {

inline char lower(char byte) { return byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte; }

inline bool is_alphanumeric(char byte) {
  return (static_cast<unsigned char>((byte | 0x20) - 'a') < 26) |
         (static_cast<unsigned char>(byte - '0') < 10);
}

// A web or e-mail address: https://a.b/c, www.a.b, a.com, bit.ly/c, a@b.c
const char* skip_address(const Alphabet& alphabet, const char* at, const char* end);
// A sign and the name after it: @name, #name
const char* skip_handle(const Alphabet& alphabet, const char* at, const char* end);
// What is left of HTML in collected texts: &amp;
const char* skip_entity(const char* at, const char* end);
// :) ;-D :'( <3
const char* skip_emoticon(const Alphabet& alphabet, const char* at, const char* end);

}  // namespace affectcore::text
