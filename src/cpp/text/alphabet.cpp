#include "text/alphabet.hpp"

#include <memory>
#include <utility>

namespace affectcore::text {

Alphabet::Alphabet(Describe describe, Entities entities)
    : describe_(std::move(describe)), first_page_(describe_(0)), entities_(std::move(entities)) {}

Alphabet::~Alphabet() {
  for (const auto& page : pages_) delete page.load();
}

// No lock: the host may take its own, and two threads that race merely describe a page twice.
const Alphabet::Page& Alphabet::load(std::size_t page) const {
  auto described = std::make_unique<Page>(describe_(static_cast<char32_t>(page * kPageSize)));
  const Page* earlier = nullptr;
  return pages_[page].compare_exchange_strong(earlier, described.get()) ? *described.release()
                                                                        : *earlier;
}

}  // namespace affectcore::text
