// A vector file is parsed a chunk at a time, in two steps: find the records and their words, then
// read the values of those that the caller wants.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "parallel.hpp"

namespace affectcore::vectors {

// Views into the chunk that was last split.
struct Record {
  std::string_view word;
  std::string_view values;
  std::size_t place;  // The line of a text file, or the row of a binary one, from 1.
};

enum class RowState : std::uint8_t { usable, zero, not_finite };

RowState state_of(const float* row, std::size_t dimension);

class Parser {
 public:
  explicit Parser(std::size_t dimension);
  virtual ~Parser() = default;

  // Finds up to `most` whole records and returns the bytes that they take. The rest must begin the
  // next chunk. The chunk must outlive the use of its records.
  virtual std::size_t split(std::string_view chunk, bool last, std::size_t most, Run& run) = 0;

  // Writes the values and the state of each chosen record, in the order given.
  void read(const std::int64_t* chosen, std::size_t count, float* matrix, RowState* states,
            Run& run) const;

  const std::vector<Record>& records() const { return records_; }
  std::size_t dimension() const { return dimension_; }

 protected:
  virtual void read_row(const Record& record, float* row) const = 0;

  // Calls work(item) for each item below `count`. Of several faults, the earliest is thrown.
  void for_each(std::size_t count, Run& run, const std::function<void(std::size_t)>& work) const;

  std::vector<Record> records_;

 private:
  std::size_t dimension_;
};

// word2vec's binary records: a word, a space, the floats, and perhaps a line feed.
class BinaryParser : public Parser {
 public:
  using Parser::Parser;
  std::size_t split(std::string_view chunk, bool last, std::size_t most, Run& run) override;

 private:
  void read_row(const Record& record, float* row) const override;
  std::size_t rows_ = 0;
};

// A line per word. The last `dimension` fields are the values, and all before them is the word.
class TextParser : public Parser {
 public:
  TextParser(std::size_t dimension, std::size_t lines_before)
      : Parser(dimension), lines_(lines_before) {}
  std::size_t split(std::string_view chunk, bool last, std::size_t most, Run& run) override;

 private:
  void read_row(const Record& record, float* row) const override;
  void part_word_from_values(Record& record, bool ends_file) const;
  std::size_t lines_;
  const char* chunk_end_ = nullptr;
  std::size_t row_bytes_ = 0;  // Blank lines count towards the row that follows them.
};

}  // namespace affectcore::vectors
