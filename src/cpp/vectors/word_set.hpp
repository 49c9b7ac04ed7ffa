#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace affectcore::vectors {

std::uint64_t hash_word(std::string_view word);

// The words seen so far, in about 20 bytes each beyond their letters.
class WordSet {
 public:
  // Adds the words in order, and tells of each whether it was new.
  void add(const std::vector<std::string_view>& words, bool* fresh);

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = 0;  // From 1; 0 marks an empty slot.
  };

  bool add(std::string_view word, std::uint32_t hash);
  void make_room(std::size_t count);

  std::vector<Slot> slots_;
  std::string letters_;
  std::vector<std::size_t> ends_{0};
};

}  // namespace affectcore::vectors
