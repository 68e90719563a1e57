#include <fmt/format.h>

#include <utility>

#include "core/base/cancel.h"
#include "verify/api/call.h"
#include "verify/explore/held_table.h"
#include "verify/report/json.h"
#include "verify/report/phrases.h"
#include "verify/report/plot.h"
#include "verify/report/text.h"
#include "verify/request/expand.h"
#include "verify/request/positions.h"
#include "verify/request/same_file.h"

namespace bouton {

struct GameTable::Contents {
  explicit Contents(const PlannedJob& planned) : job(planned.job), table(job) {
    static_cast<Callbacks&>(job) = {};  // They were those of one call.
    job.store_table.clear();
    const TableReport report{planned, table.result()};
    output = {kStatusHolds, table_json(report), table_text(report, {}), ""};
    const Game& game = table.spec().game;
    const bool has_collections = is_heap_game(game) && table.spec().bounds.total;
    for (int pile = 0; std::cmp_less(pile, pile_columns(table.spec())); ++pile)
      pile_names.push_back(has_collections ? fmt::format("heap{}", pile + 1) : pile_label(game, pile));
    for (std::size_t i = 0; i < game.rules->states.size(); ++i) {
      const State& state = game.rules->states[i];
      states.push_back({state.name, state.list.type.depth > 1, {}});
      for (const Value& value : table.states()[i]) states.back().values.push_back(numbers_of(value));
    }
  }

  [[nodiscard]] NumberRows rows(bool with_values, const Observer& observer) const {
    const auto stop = cancellable(observer.should_stop);
    const PositionRows found = table.rows(with_values);
    NumberRows rows{found.width() + (with_values ? 1 : 0), {}};
    rows.numbers.reserve(rows.width * found.size());
    const std::size_t piles = found.width() - states.size();
    for (std::size_t at = 0; at < found.size(); ++at) {
      pulse();
      const std::span<const Int> row = found.row(at);
      rows.numbers.insert(rows.numbers.end(), row.data(), row.data() + piles);
      for (std::size_t i = 0; i < states.size(); ++i)
        rows.numbers.push_back(states[i].is_list ? row[piles + i] : states[i].values[row[piles + i]].front());
      if (with_values) rows.numbers.push_back(found.value(at));
    }
    return rows;
  }

  Job job;
  HeldTable table;
  CommandOutput output;
  std::vector<std::string> pile_names;
  std::vector<StateAxis> states;
};

const CommandOutput& GameTable::output() const { return contents_->output; }
const std::vector<std::string>& GameTable::pile_names() const { return contents_->pile_names; }
const std::vector<StateAxis>& GameTable::states() const { return contents_->states; }

SolvedPosition GameTable::at(const std::vector<std::int64_t>& piles, const StateValues& state) const {
  return with_public_errors([&] {
    const TableSpec& spec = contents_->table.spec();
    Position position{piles, {}};
    for (const std::optional<Value>& value : named_states(*spec.game.rules, state)) {
      if (!value) throw InputError("give a value for the state " + states()[position.state.size()].name);
      position.state.push_back(*value);
    }
    const std::optional<Entry> entry = contents_->table.at(position);
    if (entry) return public_position(spec.game, *entry);
    throw InputError(fmt::format("{} is not a position of this table, which is {}", describe(spec.game, position),
                                 table_words(spec)));
  });
}

std::optional<TableArrays> GameTable::arrays() const {
  const std::optional<PositionBox>& box = contents_->table.box();
  if (!box) return std::nullopt;
  return TableArrays{box->shape, box->strides, box->is_p.data(), box->is_position.data(), box->grundy.data()};
}

NumberRows GameTable::p_positions(const Observer& observer) const {
  return with_public_errors([&] { return contents_->rows(false, observer); });
}

NumberRows GameTable::values(const Observer& observer) const {
  return with_public_errors([&] {
    if (!contents_->table.spec().grundy) throw InputError("the table has no Grundy values: solve it with `grundy`");
    return contents_->rows(true, observer);
  });
}

std::string GameTable::picture(const Observer& observer) const {
  return with_public_errors([&] {
    Relay relay(observer);
    Job job = contents_->job;
    job.should_stop = [&] { return relay.should_stop(); };
    job.on_progress = [&](double fraction, double /*entries*/) { relay.progress(fraction); };
    return drawing_file(plot_picture(job, default_slice(job)), PictureFormat::kPng);
  });
}

GameTable PileGame::solve(const SolveOptions& options, const Observer& observer) const {
  return with_public_errors([&] {
    Relay relay(observer);
    Request request = bounded_request(options, relay);
    std::optional<std::filesystem::path> output;
    read_flags("solve",
               request_flags(request, "piles max total sorted play set table grundy digest engine threads memory") +
                   std::vector<Flag>{{"output", "", "", &output}},
               options.flags);
    if (!request.has_bounds() && !request.table) throw InputError("a table in memory needs bounds: --max or --total");
    if (output == "" || output == "-") throw InputError("--output needs the name of a file");
    if (output && request.table) throw InputError("--output stores a table that is solved, and --table solves none");
    if (output && !text_.empty()) refuse_to_replace(*output, name_);

    PlannedJob planned = plan_one_job(source_of(name_, text_), request, Purpose::kSolve);
    planned.job.store_table = output.value_or("");
    planned.job.on_progress = [&](double fraction, double /*entries*/) { relay.progress(fraction); };
    GameTable table(std::make_shared<const GameTable::Contents>(planned));
    relay.progress(1);
    return table;
  });
}

}  // namespace bouton
