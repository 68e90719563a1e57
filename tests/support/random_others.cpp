#include "tests/support/random_others.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/support/random_text.h"

namespace bouton::testing {
namespace {

// In a pattern, # stands for the list of piles and ~ for the state.
class OthersWriter {
 public:
  OthersWriter(std::uint64_t seed, bool symmetric)
      : dice_(seed), symmetric_(symmetric), piles_(dice_.between(symmetric ? 2 : 1, 3)) {}

  RandomRules write() {
    std::string text = fmt::format("piles {}\n{}", piles_, symmetric_ ? "symmetric\n" : "");
    text += states();
    text += moves();
    for (int claim = dice_.between(1, 3); claim > 0; --claim) text += claim_text(claim);
    return {text, piles_, bounds(), symmetric_};
  }

 private:
  std::string filled(const std::string& pattern) { return random_text(dice_, pattern, {}, 0); }

  std::string states() {
    std::string text;
    if (piles_ > 1 && dice_.percent(20)) {
      text = "pointer s\n";
      state_list_ = "1..m";
    } else if (dice_.percent(45)) {
      // The long list becomes an axis.
      state_list_ = dice_.one_of({"0..1", "0..2", piles_ == 1 ? "0..70" : "0..1", "0..min(2, max(#))"});
      text = fmt::format("state s in {}\n", replace(state_list_, '#', "a"));
    }
    if (!dice_.percent(30)) return text;
    requirement_ = dice_.one_of({"sum(#) % 5 != 3", "max(#) != 4", symmetric_ ? "min(#) != 2" : "#[1] <= #[m] + 3"});
    return text + fmt::format("require {}\n", replace(requirement_, '#', "a"));
  }

  std::string moves() {
    Texts patterns{"move for i in 1..m, t in 1..a[i]: a[i] -= t", "move for i in 1..m, t in [$k, $k + 1]: a[i] -= t",
                   "move for i in 1..m: a[i] -= $k", "move for i in 1..m, t in 1..a[i] / 2: a[i] -= t",
                   "move: a = [x - 1 for x in a]"};
    if (piles_ > 1 && !symmetric_) {
      patterns.insert(patterns.end(), {"move: a[1] -= $k, a[m] -= $k", "move: a[m] -= 2, a[1] += 1",
                                       "move for t in 1..a[m]: a[m] -= t, a[1] += t"});
    }
    const bool is_pointer = state_list_ == "1..m";
    const std::string twist = state_list_.empty() ? "" : is_pointer ? ", s = any" : ", s = 0";
    std::string text = is_pointer ? "move for t in 1..2: a[s] -= t, s = any\n" : "";
    if (!is_pointer && !twist.empty()) text += "move where s > 0: s -= 1\n";
    for (int move = dice_.between(1, 2); move > 0; --move) text += filled(dice_.pick(patterns)) + twist + "\n";
    return text;
  }

  // `step` may be part of each pile.
  std::string other_piles(const std::string& step) {
    const bool is_offset = dice_.percent(60);
    Texts piles;
    for (int pile = 1; pile <= piles_; ++pile) {
      const Texts offsets{"#", "# + $k", "# - $k", "# + $c", "# + " + step, "# - " + step};
      const Texts irregular{"#",  "2 * #",        "# / 2",     "a[1]",    "a[m]",
                            "$k", "# + a[1] % 3", "# + G % 2", "ones(#)", "# + 23"};
      piles.push_back(filled(replace(dice_.pick(is_offset ? offsets : irregular), '#', fmt::format("a[{}]", pile))));
    }
    return fmt::format("{}", fmt::join(piles, ", "));
  }

  // A truth value.
  std::string read(const std::string& step) {
    Texts arguments;
    std::string list = "a";
    if (dice_.percent(75)) {
      const std::string piles = other_piles(step);
      list = dice_.percent(10) ? "reverse(a)" : "[" + piles + "]";
      arguments.push_back(list == "reverse(a)" || dice_.percent(20) ? list : piles);
    }
    std::string state = "s";
    if (!state_list_.empty() && dice_.percent(60)) {
      state = dice_.one_of({"0", "1", "1 - s", "s + 1", "s - 1", "sum(a) % 2 + 1", step});
      arguments.push_back("s = " + state);
    }
    const std::string call = arguments.empty() ? "" : fmt::format("({})", fmt::join(arguments, ", "));
    const std::string play = dice_.one_of({"", "", "", "normal.", "misere."});
    std::string truth = play + replace(filled(dice_.one_of({"P%", "P%", "N%", "G% $o G", "G% == $k"})), '%', call);
    if (dice_.percent(6)) return truth;
    std::string guard = "min(#) >= 0";
    if (!state_list_.empty()) guard += " and ~ in " + state_list_;
    if (!requirement_.empty()) guard += " and " + requirement_;
    return fmt::format("({} {} {})", replace(replace(guard, '#', list), '~', state), dice_.one_of({"and", "implies"}),
                       truth);
  }

  std::string claim_text(int number) {
    std::string text;
    std::string part;
    const int form = dice_.between(0, 9);
    if (form < 5) {
      part = read("1");
    } else if (form < 7) {
      const std::string loop = dice_.one_of({"1..2", "[0, 3]", "0..a[m]"});
      part = fmt::format("{}({} for t in {})", dice_.one_of({"any", "all"}), read("t"), loop);
    } else if (form < 9) {
      text = fmt::format("let f{}(t) = {}\n", number, read("t"));
      part = fmt::format("(f{0}(1) or not f{0}(2))", number);
    } else {
      text = fmt::format("let f{0}(t) = t > 0 and ({1} or f{0}(t - 1))\n", number, read("t"));
      part = fmt::format("f{}(a[1] % 4)", number);
    }
    const std::string hypothesis = dice_.percent(25) ? " where " + read("2") : "";
    return text +
           fmt::format("claim c-{}{}: {} {}\n", number, hypothesis, dice_.one_of({"P iff", "N implies", "not"}), part);
  }

  Bounds bounds() {
    const int most = piles_ == 1 ? (state_list_ == "0..70" ? 12 : 200) : piles_ == 2 ? 16 : 6;
    Bounds bounds{std::vector<Int>(piles_, dice_.between(most / 2, most)), std::nullopt};
    if (!symmetric_) bounds.max[0] = dice_.between(most / 4, most);
    if (dice_.percent(25)) bounds.total = most;
    if (bounds.total && dice_.percent(50)) bounds.max.clear();
    return bounds;
  }

  Dice dice_;
  bool symmetric_;
  int piles_;
  std::string state_list_;
  std::string requirement_;
};

}  // namespace

RandomRules random_others(std::uint64_t seed, bool symmetric) {
  RandomRules rules = OthersWriter(seed, symmetric).write();
  rules.text.insert(0, kRandomFunctions);
  return rules;
}

}  // namespace bouton::testing
