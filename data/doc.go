// Package data turns price files, as vendors deliver them and spreadsheets save
// them, into validated series aligned on one calendar. What a file cannot
// settle is refused, never guessed, and what is left out is noted.
//
// A file goes through these steps, each in the files named:
//
//  1. Bytes become text, and text rows of cells: input, limits, records.
//  2. The first rows show the sheet, which is where the table lies, what its header
//     says and which column holds its times: locate, sheet, header, label, names,
//     timecolumn.
//  3. The columns to read are chosen, by name or else by how their values behave:
//     columns; quotes, unnamed, behaviour and keys for prices; tableplan for anything else.
//  4. One scan parses them into a grid: scan, undated, grid. Cells are read by
//     stamp and notation, or by number.
//  5. What only a whole column shows is settled: the decimal mark in decimals, the
//     order of day and month in order, the clock in gridtimes.
//  6. Each asset's rows become a series, and all are put on one calendar: series,
//     align, tradingdates, barlength, opens, currency.
//     A side table is laid on that calendar in join.
//  7. Each series is judged, in judge. The user's answers are applied, and frozen and
//     scale find what is certainly wrong, which becomes omissions. What is open stops
//     a run, in tradable. What passes but should be named is in cautions.
//
// It imports nothing else of this module.
package data
