// Keeps a user's text from being read as markup, as a formula or as another name.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bouton {

// What is not UTF-8, what XML cannot hold, and what would act on a terminal, becomes U+FFFD.
std::string valid_text(std::string_view text);

// Valid text for elements and attributes.
std::string xml_text(std::string_view text);

// Quoted where needed. Text that a spreadsheet would run as a formula gets an apostrophe before it.
std::string csv_text(std::string_view text);

// The same, but an integer stays one.
void make_csv_cell(std::string& cell);

// It compiles with no package. A script that plain pdfLaTeX lacks is there for the engines and documents that have it,
// and the others print its code points.
std::string latex_text(std::string_view text);

// For the rest of a line after %.
std::string latex_comment(std::string_view text);

// For the man page, whose text is all the program's own.
std::string roff_text(std::string_view text);

// The first of each name keeps it, unless it is `reserved`. The others get the separator and a number from 2.
std::vector<std::string> made_unique(std::vector<std::string> names, std::string_view separator,
                                     const std::vector<std::string>& reserved = {});

}  // namespace bouton
