#include <pybind11/stl.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "bindings/bindings.hpp"
#include "encoder/transformer.hpp"
#include "vectors/fasttext.hpp"
#include "vectors/limits.hpp"
#include "vectors/parser.hpp"
#include "vectors/word_set.hpp"

namespace affectcore::bindings {
namespace {

using namespace affectcore::vectors;
using Views = std::vector<std::string_view>;
// Written in place, so never converted.
using Output = py::array_t<float, py::array::c_style>;

py::ssize_t signed_size(std::size_t size) { return static_cast<py::ssize_t>(size); }

std::string_view view_of(const py::buffer& buffer) {
  const py::buffer_info bytes = buffer.request();
  require(bytes.ndim == 1 && bytes.strides[0] == 1, "A chunk must be contiguous bytes.");
  return {static_cast<const char*>(bytes.ptr), static_cast<std::size_t>(bytes.size)};
}

// The letters of each str (as UTF-8) or bytes, which the list keeps alive.
Views views_of(const py::list& words) {
  Views views;
  views.reserve(words.size());
  for (const py::handle word : words) {
    const bool bytes = PyBytes_Check(word.ptr());
    py::ssize_t size = bytes ? PyBytes_GET_SIZE(word.ptr()) : 0;
    const char* const letters =
        bytes ? PyBytes_AS_STRING(word.ptr()) : PyUnicode_AsUTF8AndSize(word.ptr(), &size);
    if (letters == nullptr) throw py::error_already_set();
    views.emplace_back(letters, static_cast<std::size_t>(size));
  }
  return views;
}

void require_shape(const py::array& matrix, std::size_t rows, std::size_t columns) {
  require(matrix.ndim() == 2 && matrix.shape(0) == signed_size(rows) &&
              matrix.shape(1) == signed_size(columns),
          "The matrix has the wrong shape.");
}

// The words as str, and the positions of those whose invalid bytes had to be spelled \xNN.
py::tuple decode(const Views& views) {
  py::list words(views.size()), invalid;
  for (std::size_t at = 0; at < views.size(); ++at) {
    const py::ssize_t size = signed_size(views[at].size());
    PyObject* word = PyUnicode_DecodeUTF8(views[at].data(), size, nullptr);
    if (word == nullptr) {
      PyErr_Clear();
      invalid.append(at);
      word = PyUnicode_DecodeUTF8(views[at].data(), size, "backslashreplace");
    }
    if (word == nullptr) throw py::error_already_set();
    PyList_SET_ITEM(words.ptr(), signed_size(at), word);
  }
  return py::make_tuple(words, invalid);
}

std::size_t split(Parser& parser, const py::buffer& chunk, bool last, std::size_t most, Run& run) {
  const std::string_view bytes = view_of(chunk);
  py::gil_scoped_release unlocked;
  return parser.split(bytes, last, most, run);
}

py::tuple words_of(const Parser& parser) {
  Views words;
  words.reserve(parser.records().size());
  for (const Record& record : parser.records()) words.push_back(record.word);
  return decode(words);
}

Array<std::uint8_t> read(const Parser& parser, const Array<std::int64_t>& chosen, Output matrix,
                         Run& run) {
  const auto count = static_cast<std::size_t>(chosen.size());
  require_shape(matrix, count, parser.dimension());
  Array<std::uint8_t> states(chosen.size());
  float* const values = matrix.mutable_data();
  auto* const written = reinterpret_cast<RowState*>(states.mutable_data());
  {
    py::gil_scoped_release unlocked;
    parser.read(chosen.data(), count, values, written, run);
  }
  return states;
}

Array<std::uint8_t> row_states(const Array<float>& matrix) {
  require(matrix.ndim() == 2, "The matrix must have two dimensions.");
  const auto dimension = static_cast<std::size_t>(matrix.shape(1));
  Array<std::uint8_t> states(matrix.shape(0));
  std::uint8_t* const written = states.mutable_data();
  for (std::size_t row = 0; row < static_cast<std::size_t>(matrix.shape(0)); ++row) {
    written[row] = static_cast<std::uint8_t>(state_of(matrix.data() + row * dimension, dimension));
  }
  return states;
}

Array<bool> add_words(WordSet& set, const py::list& words) {
  Array<bool> fresh(signed_size(words.size()));
  set.add(views_of(words), fresh.mutable_data());
  return fresh;
}

// The hash of fold(word) for each word. ASCII words, the bulk of most files, skip the call.
Array<std::uint64_t> folded_hashes(const py::list& words, const py::function& fold) {
  Array<std::uint64_t> hashes(signed_size(words.size()));
  std::uint64_t* hash = hashes.mutable_data();
  std::string folded;
  for (const py::handle word : words) {
    require(PyUnicode_Check(word.ptr()), "Words must be strings.");
    if (PyUnicode_IS_ASCII(word.ptr())) {
      folded.assign(static_cast<const char*>(PyUnicode_DATA(word.ptr())),
                    static_cast<std::size_t>(PyUnicode_GET_LENGTH(word.ptr())));
      for (char& c : folded) {
        c = c == ' ' ? '_' : static_cast<char>(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
      }
    } else {
      const py::object letters = fold(word);
      const auto bytes = py::reinterpret_steal<py::bytes>(
          PyUnicode_AsEncodedString(letters.ptr(), "utf-8", "surrogatepass"));
      if (!bytes) throw py::error_already_set();
      folded = std::string_view(bytes);
    }
    *hash++ = hash_word(folded);
  }
  return hashes;
}

py::tuple dictionary_entries(const py::buffer& chunk, std::size_t most) {
  Views views;
  const std::size_t used = split_dictionary(view_of(chunk), most, views);
  py::list words;
  for (const std::string_view word : views) words.append(py::bytes(word));
  return py::make_tuple(words, used);
}

Array<bool> buckets_used(const NgramScheme& scheme, const py::list& words) {
  Array<bool> used(signed_size(scheme.buckets()));
  bool* const marks = used.mutable_data();
  std::fill_n(marks, scheme.buckets(), false);
  std::vector<std::int32_t> buckets;
  for (const std::string_view word : views_of(words)) {
    buckets.clear();
    scheme.append_buckets(word, buckets);
    for (const std::int32_t bucket : buckets) marks[bucket] = true;
  }
  return used;
}

void average(const NgramScheme& scheme, const py::list& words, const Array<float>& table,
             const Array<std::int32_t>& row_of_bucket, bool own_rows, Output matrix, Run& run) {
  require(table.ndim() == 2 && row_of_bucket.size() == signed_size(scheme.buckets()),
          "The n-gram table has the wrong shape.");
  const NgramTable held{table.data(), static_cast<std::size_t>(table.shape(1)),
                        row_of_bucket.data()};
  require_shape(matrix, words.size(), held.dimension);
  const Views views = views_of(words);
  float* const values = matrix.mutable_data();
  py::gil_scoped_release unlocked;
  average_ngrams(views, scheme, held, own_rows, values, run);
}

using encoder::Transformer;
// A module's weight and bias.
using Module = std::pair<Array<float>, Array<float>>;

constexpr const char* kWrongSizes =
    "The encoder's weights do not fit the sizes in its config.json.";

encoder::Parameters parameters_of(const Module& module, std::size_t outputs,
                                  std::size_t inputs = 1) {
  const auto& [weight, bias] = module;
  require(bias.size() == signed_size(outputs) && weight.size() == signed_size(outputs * inputs) &&
              weight.ndim() > 0 && weight.shape(0) == bias.size(),
          kWrongSizes);
  return {weight.data(), bias.data()};
}

std::unique_ptr<Transformer> new_transformer(std::size_t width, std::size_t inner_width,
                                             std::size_t heads, float epsilon, const Module& norm,
                                             bool bytes) {
  require(width && inner_width && heads && width % heads == 0, kWrongSizes);
  return std::make_unique<Transformer>(width, inner_width, heads, epsilon,
                                       parameters_of(norm, width), bytes);
}

void add_layer(Transformer& transformer, const std::array<Module, 8>& modules) {
  const std::size_t width = transformer.network().width, inner = transformer.network().inner_width;
  py::gil_scoped_release unlocked;
  transformer.add_layer(
      {parameters_of(modules[0], width, width), parameters_of(modules[1], width, width),
       parameters_of(modules[2], width, width), parameters_of(modules[3], width, width),
       parameters_of(modules[4], width), parameters_of(modules[5], inner, width),
       parameters_of(modules[6], width, inner), parameters_of(modules[7], width)});
}

Array<float> hidden_states(const Transformer& transformer, const Array<float>& embedded,
                           const std::optional<Array<float>>& position_bias, std::size_t first) {
  const encoder::Network& network = transformer.network();
  require(embedded.ndim() == 3 && embedded.size() &&
              embedded.shape(2) == signed_size(network.width) && first <= network.depth,
          "The embeddings or the first layer do not fit the transformer.");
  const encoder::Batch batch{static_cast<std::size_t>(embedded.shape(0)),
                             static_cast<std::size_t>(embedded.shape(1)), embedded.data(),
                             position_bias ? position_bias->data() : nullptr};
  if (position_bias) {
    require_shape(*position_bias, network.heads, 2 * (batch.length + encoder::kBiasMargin) + 1);
  }
  Array<float> states({network.depth + 1 - first, batch.texts, batch.length, network.width});
  float* const written = states.mutable_data();
  {
    py::gil_scoped_release unlocked;
    transformer.run(batch, first, written);
  }
  return states;
}

}  // namespace

void register_vectors(py::module_ module) {
  using py::arg;
  module.attr("MAX_DIMENSION") = kMaxDimension;
  module.attr("MAX_WORD_BYTES") = kMaxWordBytes;
  module.attr("MAX_ROW_BYTES") = kMaxRowBytes;
  module.attr("USABLE") = static_cast<int>(RowState::usable);
  module.attr("ZERO") = static_cast<int>(RowState::zero);
  module.attr("NOT_FINITE") = static_cast<int>(RowState::not_finite);

  py::class_<Parser>(module, "Parser")
      .def("split", &split, arg("chunk"), arg("last"), arg("most"), arg("run"))
      .def("words", &words_of)
      .def("place",
           [](const Parser& parser, std::size_t at) { return parser.records().at(at).place; })
      .def("read", &read, arg("chosen"), arg("matrix").noconvert(), arg("run"));
  py::class_<BinaryParser, Parser>(module, "BinaryParser").def(py::init<std::size_t>());
  py::class_<TextParser, Parser>(module, "TextParser").def(py::init<std::size_t, std::size_t>());
  py::class_<WordSet>(module, "WordSet").def(py::init<>()).def("add", &add_words);
  py::class_<NgramScheme>(module, "NgramScheme")
      .def(py::init<int, int, int, bool>())
      .def("buckets_used", &buckets_used)
      .def("average", &average, arg("words"), arg("table"), arg("row_of_bucket"), arg("own_rows"),
           arg("matrix").noconvert(), arg("run"));
  module.attr("BIAS_MARGIN") = encoder::kBiasMargin;
  py::class_<Transformer>(module, "Transformer")
      .def(py::init(&new_transformer), arg("width"), arg("inner_width"), arg("heads"),
           arg("epsilon"), arg("norm"), arg("in_bytes"))
      .def("add_layer", &add_layer)
      .def("hidden_states", &hidden_states, arg("embedded"), arg("position_bias"), arg("first"));
  module.def("decode", [](const py::list& words) { return decode(views_of(words)); });
  module.def("dictionary_entries", &dictionary_entries);
  module.def("folded_hashes", &folded_hashes);
  module.def("row_states", &row_states);
}

}  // namespace affectcore::bindings
