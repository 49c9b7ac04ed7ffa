#include "text/respelling.hpp"

namespace affectcore::text {
namespace {

constexpr std::size_t kMostStretches = 3;

// The letter with which `word` starts, and its accents.
std::string_view first_letter(const Alphabet& alphabet, std::string_view word) {
  const char* at = word.data();
  const char* const end = at + word.size();
  alphabet.read(at, end);
  while (alphabet.kind_at(at, end) == Kind::mark) alphabet.read(at, end);
  return word.substr(0, static_cast<std::size_t>(at - word.data()));
}

std::vector<std::string> unstretched(const Alphabet& alphabet, std::string_view word) {
  std::vector<std::string> forms(1);
  for (std::string_view rest = word; !rest.empty();) {
    const std::string_view letter = first_letter(alphabet, rest);
    std::size_t size = letter.size();
    while (size < rest.size() && first_letter(alphabet, rest.substr(size)) == letter) {
      size += letter.size();
    }
    if (size < 3 * letter.size() || (letter[0] >= '0' && letter[0] <= '9')) {
      for (auto& form : forms) form += rest.substr(0, size);
    } else {
      // "III" and "www" are not stretched words.
      if (size == word.size() || forms.size() == 1 << kMostStretches) return {};
      for (std::size_t i = 0, count = forms.size(); i < count; ++i) {
        forms.push_back(forms[i] + std::string(letter));
        forms[i] += rest.substr(0, 2 * letter.size());
      }
    }
    rest.remove_prefix(size);
  }
  if (forms.size() == 1) forms.clear();
  return forms;
}

}  // namespace

std::vector<std::string> respellings(const Alphabet& alphabet, std::string_view word) {
  std::vector<std::string> forms = unstretched(alphabet, word);
  if (word.find(kSharpS) != word.npos) {
    std::string& swiss = *forms.emplace(forms.begin(), word);
    for (std::size_t at = 0; (at = swiss.find(kSharpS, at)) != swiss.npos;) {
      swiss.replace(at, kSharpS.size(), "ss");
    }
  }
  return forms;
}

}  // namespace affectcore::text
