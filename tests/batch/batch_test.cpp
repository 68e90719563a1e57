#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/base/error.h"
#include "include/bouton/bouton.h"
#include "tests/support/temp_dir.h"
#include "verify/batch/status.h"
#include "verify/report/escape.h"
#include "verify/request/machine.h"
#include "verify/request/numbers.h"

namespace bouton::test {
namespace {

TEST(Numbers, SizesHaveSeveralForms) {
  const std::map<std::string, Int> sizes = {{"1023", 1023},       {"010", 10},           {"1e6", 1'000'000},
                                            {"2.5e3", 2500},      {"2^20-1", 1'048'575}, {"2^8 + 1", 257},
                                            {"2^63-1", INT64_MAX}};
  for (const auto& [text, size] : sizes) EXPECT_EQ(parse_size("--max", text), size) << text;
  for (const char* text :
       {"", "-1", "1-2", "2^63", "1e19", "9^999-9^999", "1.5", "1.25e1", "0x10", "1e", "1k", "1e-3"}) {
    EXPECT_THROW(parse_size("--max", text), InputError) << text;
  }
}

TEST(Numbers, ListsAreRefusedOnlyIfBrokenOrAmbiguous) {
  EXPECT_THAT(parse_sizes("--max", "100,200"), testing::ElementsAre(100, 200));
  EXPECT_THAT(parse_sizes("--max", "( 2^3 - 1, 0 )"), testing::ElementsAre(7, 0));
  for (const char* text : {"1,000", "1,024", "1 000", "1,,2", "1,", ",1", "(1, 2", "()", "1 2,3"}) {
    EXPECT_THROW(parse_sizes("--max", text), InputError) << text;
  }
}

TEST(Numbers, MemoryHasUnits) {
  EXPECT_EQ(parse_memory("--memory", "8G"), 8ULL << 30);
  EXPECT_EQ(parse_memory("--memory", "1.5 MiB"), 3ULL << 19);
  EXPECT_EQ(parse_memory("--memory", "1e6"), 1'000'000);
  for (const char* text : {"0", "-1G", "G", "8GX", "1e30T", "nanG"})
    EXPECT_THROW(parse_memory("--memory", text), InputError) << text;
}

TEST(Machine, AControlGroupAboveTheProcessLimitsIt) {
  const TempDir root;
  root.write("proc/self/cgroup", "0::/jobs/mine\n");
  root.write("sys/fs/cgroup/jobs/mine/memory.max", "max\n");
  root.write("sys/fs/cgroup/jobs/memory.max", "100000000\n");
  root.write("sys/fs/cgroup/jobs/cpu.max", "50000 100000\n");
  EXPECT_EQ(usable_memory(root.path()), 85'000'000);
  EXPECT_EQ(usable_threads(root.path()), 1);
}

TEST(Machine, SoDoesOneOfTheFirstVersion) {
  const TempDir root;
  root.write("proc/self/cgroup", "4:memory:/box\n2:cpu,cpuacct:/box\n");
  root.write("proc/meminfo", "MemTotal: 900000 kB\nMemAvailable: 200000 kB\n");
  EXPECT_EQ(usable_memory(root.path()), 174'080'000);
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "100000000\n");
  root.write("sys/fs/cgroup/cpu/box/cpu.cfs_quota_us", "100000\n");
  root.write("sys/fs/cgroup/cpu/box/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(usable_memory(root.path()), 85'000'000);
  EXPECT_EQ(usable_threads(root.path()), 1);
}

TEST(Machine, WhatAContainerAlreadyUsesCountsButNotItsCachedFiles) {
  const TempDir second;
  second.write("proc/self/cgroup", "0::/box\n");
  second.write("sys/fs/cgroup/box/memory.max", "100000000\n");
  second.write("sys/fs/cgroup/box/memory.current", "90000000\n");
  second.write("sys/fs/cgroup/box/memory.stat", "anon 60000000\ninactive_file 20000000\nactive_file 10000000\n");
  EXPECT_EQ(usable_memory(second.path()), 34'000'000);
  const TempDir first;
  first.write("proc/self/cgroup", "4:memory:/\n");
  first.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "100000000\n");
  first.write("sys/fs/cgroup/memory/memory.usage_in_bytes", "90000000\n");
  first.write("sys/fs/cgroup/memory/memory.stat", "inactive_file 5\ntotal_inactive_file 30000000\n");
  EXPECT_EQ(usable_memory(first.path()), 34'000'000);
}

TEST(Status, AFaultOfTheProgramIsNeitherASuccessNorACounterexample) {
  EXPECT_EQ(failure_of(std::make_exception_ptr(std::logic_error("the solvers disagree"))).status, 70);
  EXPECT_EQ(failure_of(std::make_exception_ptr(std::bad_alloc())).status, 3);
}

TEST(Escape, TextStaysText) {
  EXPECT_EQ(csv_text("-1+2"), "'-1+2");
  EXPECT_EQ(csv_text("=a,\"b\""), "\"'=a,\"\"b\"\"\"");
  EXPECT_EQ(xml_text("ă<\xff\xed\xa0\x80"), "ă&lt;\uFFFD\uFFFD\uFFFD\uFFFD");
  EXPECT_EQ(latex_text("\\input{x}\n$"), "\\textbackslash{}input\\{x\\} \\$");
}

TEST(Library, VerifiesWithOptions) {
  VerifyOptions options;
  options.max = {7};
  options.check = "P iff a[p] == 1";
  options.digest = true;
  const Verification verification = PileGame::load("pointer").verify(options);
  EXPECT_FALSE(verification.holds);
  const CheckedTable& table = verification.tables.at(0);
  EXPECT_EQ(table.digest, 0x20008b0e0a75ceea);
  EXPECT_EQ(table.claims.at(0).mismatches, 45);
  EXPECT_EQ(table.claims.at(0).counterexamples.at(0).state, (StateValues{{"p", {1}}}));
}

TEST(Library, QueriesAGameGivenAsText) {
  QueryOptions options;
  options.params = {{"S", "[2, 3]"}};
  options.grundy = true;
  const QueryAnswer answer = PileGame::parse("piles n\nparam S = [1]\nmove for t in S: n -= t\n").query({4}, options);
  EXPECT_EQ(answer.position.grundy, 2);
  ASSERT_EQ(answer.options.size(), 2);
  EXPECT_TRUE(answer.options[0].is_p);
}

TEST(Library, ProvesAndRefutes) {
  ProveOptions options;
  options.any_piles = true;
  const Proof proof = PileGame::load("pointer").prove(options);
  EXPECT_TRUE(proof.holds);
  EXPECT_EQ(proof.claims.at(0).status, DecidedClaim::Status::kProved);
  EXPECT_THAT(proof.output.citation, testing::HasSubstr("any number of piles"));
  EXPECT_EQ(PileGame::load("nim").prove(options).claims.at(0).status, DecidedClaim::Status::kUndecided);

  options = {};
  options.piles = 1;
  options.check = "G == a[1] % pow(2, 70)";
  const Proof refuted = PileGame::load("nim").prove(options);
  EXPECT_FALSE(refuted.holds);
  EXPECT_EQ(refuted.claims.at(0).counterexample, "(1180591620717411303424)");
}

TEST(Library, FindsAPeriodAndSolvesATable) {
  const FoundPeriod found = PileGame::load("0.137").period().at(0);
  EXPECT_EQ(found.status, FoundPeriod::Status::kProved);
  EXPECT_EQ(found.period, 34);
  SolveOptions options;
  options.max = {9};
  EXPECT_TRUE(PileGame::load("wythoff").solve(options).at({3, 5}).is_p);
}

TEST(Library, ThrowsItsOwnErrorWithAStatus) {
  const auto wrong_input = testing::Throws<Error>(testing::Property(&Error::status, 2));
  EXPECT_THAT([] { PileGame::parse("piles"); }, wrong_input);
  EXPECT_THAT([] { return PileGame::load("pointer").query({1, 2}); }, wrong_input);
}

}  // namespace
}  // namespace bouton::test
