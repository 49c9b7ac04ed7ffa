#include "vectors/decimal.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <string>
#include <string_view>

namespace affectcore::vectors {
namespace {

constexpr int kExactPowers = 22;
constexpr double kPowersOfTen[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Appends the next eight bytes to the mantissa, if all are digits.
bool take_eight_digits(const char* at, std::uint64_t& mantissa) {
  std::uint64_t bytes;
  std::memcpy(&bytes, at, sizeof bytes);
  const std::uint64_t digits = bytes ^ 0x3030303030303030;
  if ((digits | (digits + 0x7676767676767676)) & 0x8080808080808080) return false;
  mantissa = mantissa * 100'000'000 + join_eight_digits(digits);
  return true;
}

bool take_sign(const char*& at, const char* end) {
  const bool negative = at < end && *at == '-';
  at += negative || (at < end && *at == '+');
  return negative;
}

bool spells(std::string_view text, std::string_view lower) {
  return std::equal(text.begin(), text.end(), lower.begin(), lower.end(),
                    [](char a, char b) { return (a | 0x20) == b; });
}

bool parse_name(std::string_view name, float* value) {
  const bool infinite = spells(name, "inf") || spells(name, "infinity");
  *value =
      infinite ? std::numeric_limits<float>::infinity() : std::numeric_limits<float>::quiet_NaN();
  return infinite || spells(name, "nan") || spells(name, "nan(ind)");
}

// An estimate within a few units in a double's last place settles the float, unless it lies that
// close to halfway between two floats.
bool settles_float(double estimate) {
  std::uint64_t bits;
  std::memcpy(&bits, &estimate, sizeof bits);
  const auto dropped = static_cast<std::int64_t>(bits & 0x1FFFFFFF);
  return estimate > 1e-37 && estimate < 1e38 && std::abs(dropped - 0x10000000) > 16;
}

// The point is the only part of strtod that depends on the locale, so it is left out.
double exactly(std::string_view digits, long exponent) {
  std::string plain(digits);
  if (const std::size_t point = plain.find('.'); point != std::string::npos) {
    plain.erase(point, 1);
    exponent -= static_cast<long>(plain.size() - point);
  }
  return std::strtod((plain + 'e' + std::to_string(exponent)).c_str(), nullptr);
}

bool parse_magnitude(const char* begin, const char* end, float* value) {
  constexpr std::uint64_t kFull = 1'000'000'000'000'000'000;
  std::uint64_t mantissa = 0;
  long scale = 0;
  const char* at = begin;
  for (; at < end && is_digit(*at); ++at) {
    if (mantissa < kFull) {
      mantissa = mantissa * 10 + static_cast<unsigned>(*at - '0');
    } else {
      ++scale;
    }
  }
  const bool point = at < end && *at == '.';
  at += point;
  for (; end - at >= 8 && mantissa < kFull / 10'000'000 && take_eight_digits(at, mantissa);
       at += 8) {
    scale -= 8;
  }
  for (; at < end && is_digit(*at); ++at) {
    if (mantissa >= kFull) continue;
    mantissa = mantissa * 10 + static_cast<unsigned>(*at - '0');
    --scale;
  }
  const std::string_view digits(begin, static_cast<std::size_t>(at - begin));
  if (digits.size() == (point ? 1 : 0)) {
    const char* const stop = std::find_if(begin, end, is_separator);
    return parse_name({begin, static_cast<std::size_t>(stop - begin)}, value);
  }

  long exponent = 0;
  if (at < end && (*at | 0x20) == 'e') {
    const bool negative = take_sign(++at, end);
    if (at == end || !is_digit(*at)) return false;
    for (; at < end && is_digit(*at); ++at) {
      exponent = std::min(exponent * 10 + (*at - '0'), 100'000'000L);
    }
    if (negative) exponent = -exponent;
  }
  if (at != end && !is_separator(*at)) return false;

  scale += exponent;
  double estimate = static_cast<double>(mantissa);
  if (scale < -kExactPowers) {
    estimate /= kPowersOfTen[kExactPowers];
    scale += kExactPowers;
  }
  const bool in_table = std::abs(scale) <= kExactPowers;
  if (in_table) {
    estimate = scale < 0 ? estimate / kPowersOfTen[-scale] : estimate * kPowersOfTen[scale];
  }
  const bool settled = mantissa == 0 || (in_table && settles_float(estimate));
  *value = static_cast<float>(settled ? estimate : exactly(digits, exponent));
  return true;
}

}  // namespace

bool parse_decimal(const char* begin, const char* end, float* value) {
  const bool negative = take_sign(begin, end);
  if (!parse_magnitude(begin, end, value)) return false;
  *value = std::copysign(*value, 0.5f - static_cast<float>(negative));
  return true;
}

}  // namespace affectcore::vectors
