#include "verify/heaps/heap_source.h"

#include <fmt/format.h>

#include "core/base/wording.h"
#include "verify/check/other_values.h"

namespace bouton {

HeapSources::HeapSources(const Job& job) : own_job_(job), opposite_job_(job) {
  if (reads_opposite(job)) {
    opposite_job_.memory = own_job_.memory = job.memory / 2;
    opposite_job_.play = opposite(job.play);
    opposite_job_.bounds = {};
    opposite_ = make_collection_search(opposite_job_);
  }
  if (!job.read_table.empty()) {
    own_ = make_stored_heaps(own_job_);
  } else {
    own_ = solves_by_nim_sums(job) ? make_nim_sums(own_job_) : make_collection_search(own_job_);
  }
}

OtherValue HeapSources::answers() const {
  return [this](const Position& position, Question question) {
    return (question.play == opposite(own_job_.play) ? opposite_ : own_)->value(position);
  };
}

void refuse_far_position(const Job& job, const Position& position, double bytes, const std::string& sentence) {
  constexpr std::size_t kMostHeapsNamed = 12;
  const std::vector<Int>& heaps = position.piles;
  const std::string name = heaps.size() <= kMostHeapsNamed
                               ? describe(job.game, position)
                               : fmt::format("{} of up to {}", counted(heaps.size(), "heap"), heaps.back());
  throw ResourceError(fmt::format("not enough memory: to solve {} in {} play needs at least {}, and there is {}.{}{}",
                                  name, play_word(job.play), size_words(bytes),
                                  size_words(static_cast<double>(job.memory)), sentence.empty() ? "" : " ", sentence));
}

}  // namespace bouton
