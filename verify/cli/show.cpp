#include <unistd.h>

#include "core/base/plain_text.h"
#include "core/rules/parser.h"
#include "verify/batch/status.h"
#include "verify/catalog/catalog.h"
#include "verify/cli/command.h"
#include "verify/report/output.h"

namespace bouton {
namespace {

class ShowCommand : public Command {
 public:
  Usage usage() override {
    return {"show", "Print a game's rule file, ready to copy", {game_operand(game_)}, {}, {"wythoff"}};
  }

  int run() override {
    const Source source = with_presets_written(game_source(*game_));
    parse_rules(source);
    print_out(isatty(STDOUT_FILENO) != 0 ? plain_lines(source.text) : source.text);  // A copy must be exact.
    return kStatusHolds;
  }

 private:
  std::optional<std::string> game_;
};

}  // namespace

std::unique_ptr<Command> show_command() { return std::make_unique<ShowCommand>(); }

}  // namespace bouton
