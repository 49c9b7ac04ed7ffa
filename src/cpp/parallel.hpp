// Chunks of work over threads that are joined before the call returns.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace affectcore {

// How one call may run: its threads, and who hears of its progress.
class Run {
 public:
  // Hears the share of the work that is done, on the calling thread. It cancels by throwing.
  using Observer = std::function<void(double)>;

  explicit Run(std::size_t threads = 1, Observer observer = {})
      : threads_(std::max<std::size_t>(threads, 1)), observer_(std::move(observer)) {}

  std::size_t threads() const { return threads_; }

  // Cheap enough to call after every millisecond of work. For the calling thread only.
  void poll(double done) {
    const auto now = Clock::now();
    if (!observer_ || now - last_poll_ < std::chrono::milliseconds(50)) return;
    last_poll_ = now;
    observer_(done);
  }

 private:
  using Clock = std::chrono::steady_clock;
  std::size_t threads_;
  Observer observer_;
  Clock::time_point last_poll_ = Clock::now();
};

inline std::size_t ceil_div(std::size_t count, std::size_t step) {
  return (count + step - 1) / step;
}

// Calls work(chunk, worker) for every chunk, with worker < run.threads(). The calling thread is
// worker 0 and polls between its chunks, so a chunk should take well under 0.1 s. The first
// exception stops the chunks that have not begun and is rethrown.
template <class Work>
void parallel_for(Run& run, std::size_t chunks, Work&& work) {
  std::atomic<std::size_t> next{0};
  std::exception_ptr failure;
  std::once_flag failed;
  const auto drain = [&](std::size_t worker) {
    try {
      for (std::size_t chunk = next++; chunk < chunks; chunk = next++) {
        work(chunk, worker);
        if (worker == 0) run.poll(static_cast<double>(chunk + 1) / static_cast<double>(chunks));
      }
    } catch (...) {
      next = chunks;
      std::call_once(failed, [&] { failure = std::current_exception(); });
    }
  };

  const std::size_t workers = std::min(run.threads(), chunks);
  std::vector<std::thread> threads;
  threads.reserve(workers);
  try {
    for (std::size_t worker = 1; worker < workers; ++worker) threads.emplace_back(drain, worker);
  } catch (const std::system_error&) {
    // Under a process limit, the threads that did start share the work.
  }
  drain(0);
  for (auto& thread : threads) thread.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace affectcore
