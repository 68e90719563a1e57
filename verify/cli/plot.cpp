#include "verify/batch/plot_run.h"
#include "verify/catalog/catalog.h"
#include "verify/cli/command.h"

namespace bouton {
namespace {

class PlotCommand : public Command {
 public:
  Usage usage() override {
    Usage usage{"plot",
                "Draw a slice of a game, or one pile's values",
                {game_operand(game_)},
                plot_.flags(),
                {"wythoff --max 100 -o wythoff.png", "wythoff --max 200 --where 'G == 1' -o ones.pdf",
                 "nim --piles 3 --axes 1,3 --at 2=5 --what values", "pointer --at 3=1 --state p=1 --what mismatches"}};
    return usage.add({quiet_flag(quiet_)});
  }

  int run() override {
    Progress progress(quiet_);
    return plot_.run(game_source(*game_), progress, [&](const std::string& line) { progress.print(line); }).status;
  }

 private:
  std::optional<std::string> game_;
  PlotRun plot_{PlotRun::Screen::kTerminal};
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> plot_command() { return std::make_unique<PlotCommand>(); }

}  // namespace bouton
