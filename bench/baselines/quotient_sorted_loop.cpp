// bench/games/quotient.game on multisets: a plain loop over the moves, which sorts and ranks each option.
// Usage: quotient_sorted_loop PILES MAX. Prints as textbook does.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const int m = std::atoi(argv[1]);
  const int top = std::atoi(argv[2]);
  // below[i][v]: how many multisets of i + 1 piles have every pile below v. A rank is the sum of below[i][a[i]].
  std::vector<std::vector<uint64_t>> below(m, std::vector<uint64_t>(top + 2));
  for (int i = 0; i < m; ++i)
    for (int v = 1; v <= top + 1; ++v) below[i][v] = below[i][v - 1] + (i == 0 ? 1 : below[i - 1][v]);

  std::vector<uint8_t> is_p(below[m - 1][top + 1]);
  std::vector<int> a(m), option(m);
  uint64_t p_positions = 0;
  for (uint64_t at = 0; at < is_p.size(); ++at) {
    int total = 0;
    for (int i = 0; i < m; ++i) total += a[i];
    bool wins = false;
    for (int i = 0; i < m && !wins; ++i) {
      for (int d = 1; d <= a[i] && !wins; ++d) {
        if ((total + d) % 3 == 0) continue;
        option = a;
        option[i] -= a[i] / d;
        for (int j = i; j > 0 && option[j - 1] > option[j]; --j) std::swap(option[j - 1], option[j]);
        uint64_t rank = 0;
        for (int j = 0; j < m; ++j) rank += below[j][option[j]];
        wins = is_p[rank];
      }
    }
    is_p[at] = !wins;
    p_positions += !wins;
    int i = 0;
    while (i + 1 < m && a[i] == a[i + 1]) a[i++] = 0;
    ++a[i];
  }
  std::printf("%zu %lu 0\n", is_p.size(), p_positions);
}
