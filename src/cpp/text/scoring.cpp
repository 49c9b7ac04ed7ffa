#include "text/scoring.hpp"

#include <algorithm>
#include <atomic>
#include <limits>

namespace affectcore::text {
namespace {

// Runs of texts that take about a millisecond each, whatever their lengths.
class Chunks {
 public:
  explicit Chunks(const Texts& texts) {
    constexpr std::size_t kChunkBytes = 256 << 10, kCostOfText = 16;
    std::size_t bytes = 0;
    for (std::size_t text = 0; text < texts.size(); ++text) {
      bytes += texts[text].size() + kCostOfText;
      if (bytes < kChunkBytes && text + 1 < texts.size()) continue;
      starts_.push_back(text + 1);
      bytes = 0;
    }
  }

  std::size_t size() const { return starts_.size() - 1; }
  std::size_t begin(std::size_t chunk) const { return starts_[chunk]; }
  std::size_t end(std::size_t chunk) const { return starts_[chunk + 1]; }

 private:
  std::vector<std::size_t> starts_{0};
};

// One text may outlast any chunk, so polling and stopping also happen within texts.
struct Pulse {
  struct Stopped {};

  Run* run;  // Null but on the calling thread.
  const std::atomic<bool>& stopped;
  double done;
  std::size_t beats = 0;

  void beat() {
    if (++beats % 1024 != 0) return;
    if (run) run->poll(done);
    if (stopped) throw Stopped();
  }
};

// Calls work(chunk, worker, pulse) for each chunk.
template <class Work>
void for_chunks(Run& run, const Chunks& chunks, Work&& work) {
  std::atomic<bool> stopped{false};
  parallel_for(run, chunks.size(), [&](std::size_t chunk, std::size_t worker) {
    const double done = static_cast<double>(chunk) / static_cast<double>(chunks.size());
    try {
      work(chunk, worker, Pulse{worker == 0 ? &run : nullptr, stopped, done});
    } catch (const Pulse::Stopped&) {
      // The thread that failed reports why.
    } catch (...) {
      stopped = true;
      throw;
    }
  });
}

struct Mean {
  double sum = 0;
  std::int64_t count = 0;

  void add(const double* values, std::size_t stride, const Row* rows, std::size_t size) {
    Mean local = *this;
    for (std::size_t i = 0; i < size; ++i) {
      const double value = values[static_cast<std::size_t>(rows[i]) * stride];
      if (value != value) continue;
      local.sum += value;
      ++local.count;
    }
    *this = local;
  }

  double value() const { return count ? sum / count : std::numeric_limits<double>::quiet_NaN(); }
};

}  // namespace

void score(const Lexicon& lexicon, Values values, const Texts& texts, Scores scores, Run& run) {
  const Chunks chunks(texts);
  for_chunks(run, chunks, [&](std::size_t chunk, std::size_t, Pulse pulse) {
    Matcher matcher(lexicon);
    std::vector<Mean> means(values.norms);
    for (std::size_t text = chunks.begin(chunk); text < chunks.end(chunk); ++text) {
      std::int64_t matched = 0;
      scores.tokens[text] = matcher.match(texts[text], [&](const Row* rows, std::size_t count) {
        for (std::size_t norm = 0; norm < values.norms; ++norm) {
          means[norm].add(values.data + norm, values.norms, rows, count);
        }
        matched += static_cast<std::int64_t>(count);
        pulse.beat();
      });
      scores.matched[text] = matched;
      for (std::size_t norm = 0; norm < values.norms; ++norm) {
        scores.means[norm * texts.size() + text] = means[norm].value();
        means[norm] = {};
      }
    }
  });
}

Matches find_matches(const Lexicon& lexicon, const Texts& texts, Run& run) {
  const Chunks chunks(texts);
  std::vector<std::vector<Row>> parts(chunks.size());
  Matches matches{{}, std::vector<std::int64_t>(texts.size())};
  for_chunks(run, chunks, [&](std::size_t chunk, std::size_t, Pulse pulse) {
    Matcher matcher(lexicon);
    std::vector<Row> part;
    for (std::size_t text = chunks.begin(chunk); text < chunks.end(chunk); ++text) {
      matcher.match(texts[text], [&](const Row* rows, std::size_t count) {
        part.insert(part.end(), rows, rows + count);
        matches.counts[text] += static_cast<std::int64_t>(count);
        pulse.beat();
      });
    }
    parts[chunk] = std::move(part);
  });
  for (const auto& part : parts) matches.rows.insert(matches.rows.end(), part.begin(), part.end());
  return matches;
}

std::vector<std::string> new_words(const Lexicon& lexicon, const Texts& texts, Run& run) {
  const Chunks chunks(texts);
  std::vector<WordTable> found(std::min(run.threads(), chunks.size()));
  for_chunks(run, chunks, [&](std::size_t chunk, std::size_t worker, Pulse pulse) {
    Tokeniser tokeniser = lexicon.tokeniser();
    const auto note = [&](const Word& word) {
      if (!lexicon.has_met(word) && !word.text.empty()) found[worker].add(word);
    };
    for (std::size_t text = chunks.begin(chunk); text < chunks.end(chunk); ++text) {
      tokeniser.split(texts[text], [&](const Token& token) {
        if (!token.is_symbol) note(token.word);
        if (!token.stem.empty()) note(Word::of(token.stem));
        pulse.beat();
      });
    }
  });
  std::vector<std::string> words;
  for (const WordTable& table : found) {
    for (WordTable::Id id = 1; id <= table.size(); ++id) words.emplace_back(table[id]);
  }
  std::sort(words.begin(), words.end());
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return words;
}

}  // namespace affectcore::text
