// bench/games/quotient.game in a box: a byte per position, and a plain loop over the moves.
// Usage: quotient_loop PILES MAX. Prints as textbook does.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const int m = std::atoi(argv[1]);
  const int top = std::atoi(argv[2]);
  std::vector<uint64_t> stride(m + 1, 1);
  for (int i = 0; i < m; ++i) stride[i + 1] = stride[i] * (top + 1);

  std::vector<uint8_t> is_p(stride[m]);
  std::vector<int> a(m + 1);
  uint64_t p_positions = 0;
  for (uint64_t at = 0; at < stride[m]; ++at) {
    int total = 0;
    for (int i = 0; i < m; ++i) total += a[i];
    bool wins = false;
    for (int i = 0; i < m && !wins; ++i)
      for (int d = 1; d <= a[i] && !wins; ++d) wins = (total + d) % 3 != 0 && is_p[at - a[i] / d * stride[i]];
    is_p[at] = !wins;
    p_positions += !wins;
    for (int i = 0; ++a[i] > top; ++i) a[i] = 0;
  }
  std::printf("%lu %lu 0\n", stride[m], p_positions);
}
