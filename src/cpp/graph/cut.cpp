#include "graph/cut.hpp"

#include "graph/build.hpp"

namespace affectcore::graph {
namespace {

constexpr int kMostSweeps = 50;
constexpr double kLeastGain = 1e-12;  // Above rounding, so that ties cannot cycle.

// As vol(A) = cut + links+ + links-, a cluster's share of the cut is 1 - inner / volume, where
// inner = links+ - links- is the sum of its signed weights.
struct Cluster {
  double inner = 0, volume = 0;
  std::size_t size = 0;

  double cohesion() const { return inner / volume; }
  Cluster with(double links, double degree) const {
    return {inner + links, volume + degree, size + 1};
  }
  Cluster without(double links, double degree) const {
    return {inner - links, volume - degree, size - 1};
  }
};

std::vector<Cluster> tally(Sparse<double> graph, const std::vector<double>& degree,
                           const std::int64_t* labels, std::size_t count) {
  std::vector<Cluster> clusters(count);
  for (std::size_t word = 0; word < graph.rows; ++word) {
    double links = 0;
    for (auto at = graph.starts[word]; at < graph.starts[word + 1]; ++at) {
      if (labels[graph.columns[at]] == labels[word]) links += graph.values[at];
    }
    clusters[labels[word]] = clusters[labels[word]].with(links, degree[word]);
  }
  return clusters;
}

// Moves the word if that pays. `links` is scratch: a zero per cluster, before and after.
bool improve(Sparse<double> graph, std::size_t word, double degree, std::int64_t* labels,
             std::vector<Cluster>& clusters, std::vector<double>& links) {
  const std::int64_t home = labels[word];
  if (clusters[home].size == 1) return false;
  const auto begin = graph.starts[word], end = graph.starts[word + 1];
  double loop = 0;
  for (auto at = begin; at < end; ++at) {
    if (static_cast<std::size_t>(graph.columns[at]) == word) {
      loop += graph.values[at];
    } else {
      links[labels[graph.columns[at]]] += 2 * graph.values[at];
    }
  }
  const Cluster left = clusters[home].without(links[home] + loop, degree);
  double best_gain = clusters[home].cohesion() - left.cohesion() + kLeastGain;
  std::int64_t best = home;
  for (auto at = begin; at < end && left.volume > 0; ++at) {
    const std::int64_t other = labels[graph.columns[at]];
    const double gain =
        clusters[other].with(links[other] + loop, degree).cohesion() - clusters[other].cohesion();
    if (other != home && gain > best_gain) {
      best_gain = gain;
      best = other;
    }
  }
  if (best != home) {
    clusters[home] = left;
    clusters[best] = clusters[best].with(links[best] + loop, degree);
    labels[word] = best;
  }
  for (auto at = begin; at < end; ++at) links[labels[graph.columns[at]]] = 0;
  return best != home;
}

}  // namespace

double signed_cut(Sparse<double> graph, const std::int64_t* labels, std::size_t clusters) {
  double cut = 0;
  for (const Cluster& cluster : tally(graph, degrees(graph), labels, clusters)) {
    if (cluster.volume > 0) cut += 1 - cluster.cohesion();
  }
  return cut;
}

void lower_cut(Run& run, Sparse<double> graph, std::int64_t* labels, std::size_t clusters) {
  const std::vector<double> degree = degrees(graph);
  std::vector<Cluster> tallies = tally(graph, degree, labels, clusters);
  std::vector<double> links(clusters);
  bool moved = true;
  for (int sweep = 0; moved && sweep < kMostSweeps; ++sweep) {
    moved = false;
    for (std::size_t word = 0; word < graph.rows; ++word) {
      moved |= improve(graph, word, degree[word], labels, tallies, links);
      if (word % 1024 == 0) run.poll(static_cast<double>(sweep) / kMostSweeps);
    }
  }
}

}  // namespace affectcore::graph
