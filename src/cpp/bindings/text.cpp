#include <pybind11/stl.h>

#include <memory>
#include <optional>
#include <tuple>

#include "bindings/bindings.hpp"
#include "text/arrow.hpp"
#include "text/scoring.hpp"

namespace affectcore::bindings {
namespace {

using namespace text;

std::unique_ptr<Alphabet> make_alphabet(py::function describe, Alphabet::Entities entities) {
  return std::make_unique<Alphabet>(
      [describe = std::move(describe)](char32_t first) {
        py::gil_scoped_acquire locked;
        Alphabet::Page page;
        auto code = static_cast<std::uint32_t>(first);
        for (Character& character : page) {
          const auto [kind, folded, combining_class, is_capital] =
              describe(code++).cast<std::tuple<Kind, std::string, std::uint8_t, bool>>();
          require(folded.size() <= Character::kMostBytes, "A folded character is too long.");
          character.size = static_cast<std::uint8_t>(folded.copy(character.folded, folded.size()));
          character.combining_class = combining_class;
          character.kind = kind;
          character.is_capital = is_capital;
        }
        return page;
      },
      std::move(entities));
}

// Texts in Python's or Arrow's own memory, which is kept alive meanwhile.
class Batch {
 public:
  // `other` turns what is not a str into one, or raises.
  Batch(const py::tuple& strings, const py::function& other) : owners_{strings} {
    texts.reserve(strings.size());
    for (const py::handle item : strings) {
      texts.push_back(utf8(PyUnicode_Check(item.ptr()) ? item : owners_.emplace_back(other(item))));
    }
  }

  explicit Batch(const py::str& one) : owners_{one} { texts.push_back(utf8(one)); }

  Batch(ArrowLayout layout, const py::list& arrays) : owners_{py::tuple(arrays)} {
    std::size_t total = 0;
    for (const py::handle array : arrays) total += py::len(array);
    texts.reserve(total);
    for (const py::handle array : arrays) {
      std::vector<std::string_view> buffers;
      for (const py::handle buffer : array.attr("buffers")()) {
        const auto bytes =
            buffer.is_none() ? py::buffer_info() : buffer.cast<py::buffer>().request();
        buffers.emplace_back(static_cast<const char*>(bytes.ptr), bytes.size);
      }
      append_arrow(texts, layout, buffers, array.attr("offset").cast<std::size_t>(),
                   py::len(array));
    }
  }

  Texts texts;

 private:
  std::string_view utf8(py::handle string) {
    Py_ssize_t size = 0;
    if (const char* bytes = PyUnicode_AsUTF8AndSize(string.ptr(), &size)) {
      return {bytes, static_cast<std::size_t>(size)};
    }
    PyErr_Clear();  // Half of a surrogate pair, as where a tweet was cut short.
    return owners_.emplace_back(string.attr("encode")("utf-8", "replace")).cast<std::string_view>();
  }

  std::vector<py::object> owners_;
};

// A lexicon with the values of its rows.
class Scorer {
 public:
  Scorer(const Alphabet& alphabet, const Batch& entries, Array<double> values,
         const Array<bool>& counted, const Batch& forms, const Batch& lemmas, const Batch& blanks,
         const Batch& negators, const Batch& closers, std::size_t reach, bool clean_tweets,
         Run& run)
      : values_(std::move(values)) {
    const auto rows = static_cast<py::ssize_t>(entries.texts.size());
    require(counted.size() == rows, "Each entry must be counted or not.");
    require(forms.texts.size() == lemmas.texts.size(), "Each form needs its lemma.");
    require(values_.ndim() == 2 && values_.shape(0) == (reach > 0 ? 2 : 1) * rows,
            "Each entry needs a row of values, and another if it can be negated.");
    py::gil_scoped_release unlocked;
    lexicon_.emplace(
        alphabet, Entries{entries.texts, counted.data(), {forms.texts, lemmas.texts}, blanks.texts},
        Negation{negators.texts, closers.texts, reach}, clean_tweets, run);
  }

  const Lexicon& lexicon() const { return *lexicon_; }

  py::tuple score(const Batch& batch, Run& run) const {
    const auto count = static_cast<py::ssize_t>(batch.texts.size());
    Array<double> means({values_.shape(1), count});
    Array<std::int64_t> tokens(count), matched(count);
    score_into(batch, {means.mutable_data(), tokens.mutable_data(), matched.mutable_data()}, run);
    return py::make_tuple(means, tokens, matched);
  }

  std::tuple<std::vector<double>, std::int64_t, std::int64_t> score_one(const py::str& one) const {
    std::vector<double> means(values_.shape(1));
    std::int64_t tokens = 0, matched = 0;
    Run run;
    score_into(Batch(one), {means.data(), &tokens, &matched}, run);
    return {std::move(means), tokens, matched};
  }

  py::tuple matches(const Batch& batch, bool with_places, Run& run) const {
    Matches found;
    {
      py::gil_scoped_release unlocked;
      found = find_matches(lexicon(), batch.texts, with_places, run);
    }
    const auto array = [](const auto& values) { return py::array(values.size(), values.data()); };
    return py::make_tuple(array(found.rows), array(found.counts), array(found.tokens),
                          array(found.places));
  }

 private:
  void score_into(const Batch& batch, Scores scores, Run& run) const {
    const Values values{values_.data(), static_cast<std::size_t>(values_.shape(1))};
    py::gil_scoped_release unlocked;
    text::score(lexicon(), values, batch.texts, scores, run);
  }

  Array<double> values_;
  std::optional<Lexicon> lexicon_;
};

}  // namespace

void register_text(py::module_ module) {
  py::enum_<Kind>(module, "Kind")
      .value("other", Kind::other)
      .value("stop", Kind::stop)
      .value("space", Kind::space)
      .value("letter", Kind::letter)
      .value("mark", Kind::mark)
      .value("apostrophe", Kind::apostrophe)
      .value("hyphen", Kind::hyphen)
      .value("symbol", Kind::symbol)
      .value("invisible", Kind::invisible);
  py::enum_<ArrowLayout>(module, "ArrowLayout")
      .value("string", ArrowLayout::string)
      .value("large_string", ArrowLayout::large_string)
      .value("string_view", ArrowLayout::string_view);
  module.attr("MOST_FOLDED_BYTES") = Character::kMostBytes;

  py::class_<Alphabet>(module, "Alphabet")
      .def(py::init(&make_alphabet))
      .def("without_html", [](const Alphabet& alphabet, const py::str& text) {
        std::string buffer;
        const Batch batch(text);
        const std::string_view shown = without_html(alphabet, batch.texts[0], buffer);
        return py::bytes(shown.data(), shown.size()).attr("decode")("utf-8", "replace");
      });
  py::class_<Batch>(module, "Batch")
      .def(py::init<const py::tuple&, const py::function&>())
      .def(py::init<ArrowLayout, const py::list&>())
      .def("__len__", [](const Batch& batch) { return batch.texts.size(); });
  py::class_<Scorer>(module, "Scorer")
      .def(py::init<const Alphabet&, const Batch&, Array<double>, const Array<bool>&, const Batch&,
                    const Batch&, const Batch&, const Batch&, const Batch&, std::size_t, bool,
                    Run&>(),
           py::keep_alive<1, 2>(), py::arg("alphabet"), py::arg("entries"), py::arg("values"),
           py::arg("counted"), py::arg("forms"), py::arg("lemmas"), py::arg("blanks"),
           py::arg("negators"), py::arg("closers"), py::arg("reach"), py::arg("clean_tweets"),
           py::arg("run"))
      .def("unreadable", [](const Scorer& scorer) { return scorer.lexicon().unreadable(); })
      .def("shadowed", [](const Scorer& scorer) { return scorer.lexicon().shadowed(); })
      .def("score", &Scorer::score)
      .def("score_one", &Scorer::score_one)
      .def("matches", &Scorer::matches)
      .def(
          "new_words",
          [](const Scorer& scorer, const Batch& batch, Run& run) {
            return new_words(scorer.lexicon(), batch.texts, run);
          },
          py::call_guard<py::gil_scoped_release>());
}

}  // namespace affectcore::bindings
