// The look of printed statements. typst.py appends calls of `cover` and `problem`.
#let rule = 0.5pt + luma(140)

#let booklet(title, body) = {
  set document(title: title, date: none)
  set text(size: 11pt, font: "Libertinus Serif")
  set par(justify: true)
  set page(
    paper: "a4",
    margin: (x: 2.4cm, y: 2.6cm),
    header: context if here().page() > 1 or query(<cover>) == () {
      set text(size: 9pt, fill: luma(80))
      let begun = query(heading.where(level: 1)).filter(h => h.location().page() <= here().page())
      [#title #h(1fr) #if begun != () and begun.last().location().page() < here().page() { begun.last().body }]
    },
    footer: context if here().page() > 1 or query(<cover>) == () {
      align(center, text(size: 9pt, counter(page).display("1 / 1", both: true)))
    },
  )
  show heading.where(level: 1): it => align(center, block(below: 0.7em, text(size: 19pt, it.body)))
  show heading.where(level: 2): set block(above: 1.3em, below: 0.7em)
  show heading.where(level: 2): set text(size: 13pt)
  show math.equation.where(block: false): box
  show raw: set text(font: "DejaVu Sans Mono", size: 9pt)
  show raw.where(block: true): set par(justify: false)
  show table: set par(justify: false)
  set table(stroke: rule, inset: (x: 7pt, y: 5pt))
  body
}

#let cover(title, date, credits) = {
  [#metadata(none) <cover>]
  v(4cm)
  align(center, text(size: 28pt, weight: "bold", title))
  align(center, text(size: 13pt, date))
  v(2cm)
  set text(size: 13pt)
  show outline.entry: set block(above: 0.9em)
  pad(x: 1.8cm, outline(title: none, depth: 1))
  v(1fr)
  align(center, text(size: 10pt, credits))
}

// A tall or wide picture is scaled to fit, and a small one is not blown up.
#let picture(path) = layout(area => {
  let natural = measure(image(path))
  let factor = calc.min(1, area.width * 0.85 / natural.width, 8cm / natural.height)
  align(center, image(path, width: natural.width * factor))
})

#let sample(number, given, answer) = block(above: 1.3em, breakable: given.split("\n").len() > 25 or answer.split("\n").len() > 25, {
  let cells = if answer == "" { (("Sample test", given),) } else { (("Sample input", given), ("Sample output", answer)) }
  let wide = cells.any(cell => cell.at(1).split("\n").any(line => line.len() > 40))
  for row in if wide { cells.map(cell => (cell,)) } else { (cells,) } {
    table(
      columns: (1fr,) * row.len(),
      table.header(..row.map(cell => table.cell(stroke: none, inset: (x: 0pt, y: 4pt), strong[#cell.at(0) #number]))),
      ..row.map(cell => raw(block: true, cell.at(1).trim("\n", at: end))),
    )
  }
})

#let problem(title, facts, body) = {
  pagebreak(weak: true)
  heading(level: 1, title)
  align(center, block(below: 1.5em, text(size: 10pt, fill: luma(70), facts)))
  body
}
