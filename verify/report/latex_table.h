// A table in LaTeX that needs no package. A `tabular` cannot break, so one that is too long or too wide for a page
// becomes several, each with the header.
#pragma once

#include <string>
#include <vector>

#include "verify/report/output.h"

namespace bouton {

class LatexTable {
 public:
  // All text is plain. The first `keys` columns name a row, so each part of a wide table repeats them. With
  // none, its rows are numbered.
  LatexTable(const std::string& comment, std::vector<std::string> header, std::size_t keys, Output& output);

  void add_row(std::vector<std::string> cells);
  void finish();

 private:
  // Of a page that may be too wide for one tabular.
  struct Part {
    std::vector<std::size_t> columns;
    std::size_t keys = 0;
    bool is_tight = false;
  };

  void write_page();
  void write_tabular(const Part& part, const std::vector<double>& widths);

  std::size_t keys_;
  Output& output_;
  std::vector<std::vector<std::string>> page_;  // the header, then the rows that are not written yet
  int lines_ = 0;                               // that those rows take
  std::size_t rows_written_ = 0;
  bool has_written_ = false;
};

}  // namespace bouton
