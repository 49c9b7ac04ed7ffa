#include "text/scoring.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <utility>

#include "text/respelling.hpp"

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
    std::vector<Mean> means(values.norms);
    std::size_t text = chunks.begin(chunk);
    std::int64_t matched = 0;
    const auto take = [&](const Row* rows, std::size_t count) {
      for (std::size_t norm = 0; norm < values.norms; ++norm) {
        means[norm].add(values.data + norm, values.norms, rows, count);
      }
      matched += static_cast<std::int64_t>(count);
      pulse.beat();
    };
    const auto finish = [&](std::int64_t tokens) {
      scores.tokens[text] = tokens;
      scores.matched[text] = std::exchange(matched, 0);
      for (std::size_t norm = 0; norm < values.norms; ++norm) {
        scores.means[norm * texts.size() + text] = std::exchange(means[norm], {}).value();
      }
      ++text;
    };
    Matcher(lexicon).match(&texts[text], texts.data() + chunks.end(chunk), take, finish);
  });
}

Matches find_matches(const Lexicon& lexicon, const Texts& texts, bool with_places, Run& run) {
  const Chunks chunks(texts);
  std::vector<Matches> parts(chunks.size());
  Matches matches;
  matches.counts = matches.tokens = std::vector<std::int64_t>(texts.size());
  for_chunks(run, chunks, [&](std::size_t chunk, std::size_t, Pulse pulse) {
    Matcher matcher(lexicon);
    Matches part;
    std::size_t text = chunks.begin(chunk);
    const auto take = [&](const Row* rows, std::size_t count) {
      part.rows.insert(part.rows.end(), rows, rows + count);
      for (std::size_t i = 0; with_places && i < count; ++i)
        part.places.push_back(matcher.place(rows + i));
      matches.counts[text] += static_cast<std::int64_t>(count);
      pulse.beat();
    };
    const auto finish = [&](std::int64_t tokens) { matches.tokens[text++] = tokens; };
    matcher.match(&texts[text], texts.data() + chunks.end(chunk), take, finish);
    parts[chunk] = std::move(part);
  });
  for (const auto& part : parts) {
    matches.rows.insert(matches.rows.end(), part.rows.begin(), part.rows.end());
    matches.places.insert(matches.places.end(), part.places.begin(), part.places.end());
  }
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
        if (token.is_odd) {
          for (const auto& other : respellings(lexicon.alphabet(), token.word.text)) {
            note(Word::of(other));
          }
        }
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
