// The layout of the PDF handout. lecturepages/export/pdf/converter.py calls these functions.
#import "/tones.typ" as tones

#let serif = ("Libertinus Serif", "Handout Sans Chinese", "New Computer Modern Math")
#let sans = ("Handout Sans", "Handout Sans Chinese")
#let mono = ("DejaVu Sans Mono", "Handout Sans Chinese")
#let border = 0.6pt + tones.line.darken(15%)
#let pixel = 0.75pt
#let qr-size = 22mm
#let gap = 8pt
#let (min-chart-scale, max-chart-scale) = (0.6, 0.75)
#let max-picture-height = 19cm

#let handout(body, title: "", course: "", notice: "", is-course: false) = {
  set document(title: title, date: none)
  set text(font: serif, size: 11pt)
  set par(leading: 0.62em, spacing: 0.95em)
  set page(paper: "a4", margin: (x: 22mm, y: 19mm), numbering: "1")
  set page(header: align(center, text(font: sans, size: 9pt, fill: tones.red, strong(notice))))
  set page(footer: context {
    set text(font: sans, size: 8pt, fill: tones.grey)
    let titles = query(heading.where(level: 1)).filter(it => it.location().page() <= here().page())
    course
    if titles.len() > int(is-course) [ · #titles.last().body]
    h(1fr)
    counter(page).display()
  })
  set footnote(numbering: "a")
  show heading: set text(font: sans)
  show heading: set block(above: 1.5em, below: 0.8em)
  show heading.where(level: 1): set text(size: 19pt)
  show outline.entry.where(level: 1): set block(above: 1.1em, sticky: true)
  show outline.entry.where(level: 1): strong
  show raw: set text(font: mono)
  body
}

// The contents follow a course's opening page, or a single page's title.
#let with-contents(body, contents-title) = {
  let is-course() = query(heading.where(level: 1)).len() > 1
  show heading.where(level: 1): it => {
    it
    context if not is-course() {
      set text(size: 10pt, font: serif, weight: "regular")
      outline(title: none, target: heading.where(level: 2, outlined: true), indent: 0pt)
    }
  }
  body
  context if is-course() {
    heading(level: 2, outlined: false, contents-title)
    set text(size: 9.5pt)
    outline(title: none, depth: 2, target: selector(heading).after(here()))
  }
}

#let chapter(body, language: "en", contents-title: none) = {
  set text(lang: language)
  pagebreak(weak: true)
  if contents-title == none { body } else { with-contents(body, contents-title) }
}

// A block that starts on the next page instead of breaking, unless it is tall.
#let keep-together(body, ..style) = layout(size => {
  let height = measure(block(width: size.width, ..style, body)).height
  block(width: 100%, breakable: height > 18cm, ..style, body)
})

#let rule = line(length: 100%, stroke: border)
#let small(body) = text(size: 0.85em, body)
#let endnotes(body) = rule + small(body)
#let centered(body) = align(center, body)
#let indented(body) = block(above: 0.6em, inset: (left: 1.2em), body)
#let quotation(body) = block(inset: (left: 1em, y: 0.3em), stroke: (left: border), body)
#let box-title(body) = block(sticky: true, below: 0.7em, text(font: sans, size: 0.88em, strong(body)))
#let caption(body) = block(above: 0.7em, text(size: 0.92em, body))
#let illustration(body) = keep-together(centered(body))
#let placeholder(body) = text(fill: tones.grey, emph[\[#body\]])
#let web-link(url, body) = link(url, text(fill: tones.blue, body))
#let inline-code(body) = text(font: mono, size: 0.82em, body)

#let panel(body, tone: tones.grey) = keep-together(
  body,
  fill: tones.panel,
  stroke: (left: 2pt + tone),
  inset: (x: 10pt, y: 8pt),
)

#let listing(code, language: none, emphasized-lines: (), is-output: false) = {
  show raw.line: it => if it.number in emphasized-lines { highlight(it) } else { it }
  // A run without spaces must be able to break at the margin.
  show regex("\S{70,}"): it => it.text.clusters().map(box).join()
  set text(size: 0.95em)
  block(
    width: 100%,
    inset: 7pt,
    fill: if not is-output { tones.panel },
    stroke: if is-output { (left: border) },
    raw(code, lang: language, block: true, tab-size: 4),
  )
}

// `min-characters` estimates the narrowest width at which no word overflows its cell.
#let data-table(column-count, header, body, min-characters: 0, has-inputs: false) = layout(size => {
  let fitting-size = size.width / (0.52 * min-characters)
  set text(size: calc.min(text.size * 0.92, fitting-size))
  set align(left)
  table(
    columns: column-count,
    inset: (x: 0.6em, y: if has-inputs { 0.3em } else { 0.5em }),
    align: if has-inputs { horizon } else { top },
    stroke: (x: none, y: border),
    ..if header.len() > 0 { (table.header(..header),) },
    ..body,
  )
})

#let captioned-table(caption, table) = layout(size => {
  let body = block(sticky: true, below: 0.5em, caption) + table
  block(breakable: measure(body, width: size.width).height > 8cm, body)
})

#let picture(path, alt: none, width: auto) = box(layout(size => {
  let natural = measure(image(path))
  let target = if type(width) == ratio { size.width * width } else if width == auto {
    natural.width * (pixel / 1pt)
  } else { width }
  let limit = calc.min(size.width, max-picture-height * (natural.width / natural.height))
  image(path, alt: alt, width: calc.min(target, limit))
}))

// Formulas

// MathJax relies on its style sheet for the lines of an array, and draws outside the viewport, so
// the image has a transparent margin. The SVG has 16 units to the em.
#let formula-image(piece, alt, factor: 1) = {
  let margin = 20em
  let (width, height) = (piece.width + 2 * margin, piece.height + 2 * margin)
  let units(length) = str(16 * length.em).replace("−", "-")
  let view-box = (-margin, -margin, width, height).map(units).join(" ")
  let svg = (
    "<svg xmlns='http://www.w3.org/2000/svg' viewBox='" + view-box + "'><style>",
    "svg svg{overflow:visible}[data-line],[data-frame]{stroke-width:70px;fill:none}</style>",
    piece.svg
      .replace("currentColor", text.fill.to-hex())
      .replace("width=\"100%\"", "width='" + units(piece.width) + "'", count: 1),
    "</svg>",
  ).join()
  let size = (width: width * factor, height: height * factor)
  let graphic = box(..size, image(bytes(svg), format: "svg", alt: alt, ..size))
  place(top + left, dx: -margin * factor, dy: -margin * factor, graphic)
}

#let inline-formula(..pieces, alt: none) = context for (index, piece) in pieces.pos().enumerate() {
  let is-long = pieces.pos().map(it => it.width).sum() > 8em
  if piece.starts-line { linebreak() }
  if index > 0 { h(piece.space-before, weak: is-long) + if is-long { sym.zws } }
  if piece.width > 0em and piece.height > 0em {
    // Only what exceeds the leading counts towards the height of the line.
    let top = calc.max(0em, piece.height - piece.depth - 0.25em)
    let bottom = calc.max(0em, piece.depth - 0.3em)
    let graphic = formula-image(piece, if index == 0 { alt })
    let offset = top - (piece.height - piece.depth)
    if index > 0 and not is-long { sym.wj }
    box(width: piece.width, height: top + bottom, baseline: bottom, place(dy: offset, graphic))
    if index + 1 < pieces.pos().len() and not is-long { sym.wj }
  }
}

#let display-formula(piece, alt: none) = if piece.height > 0em {
  layout(size => {
    let line-width = size.width / text.size * 1em
    let width = if piece.has-tags { calc.max(piece.width, line-width) } else { piece.width }
    let factor = if width > line-width { line-width / width } else { 1 }
    let graphic = formula-image((..piece, width: width), alt, factor: factor)
    block(width: 100%, centered(box(width: width * factor, height: piece.height * factor, graphic)))
  })
}

// Demos and tasks

#let qr-code(url, path, label) = link(url, box(width: qr-size, {
  set align(center)
  stack(spacing: 5pt, image(path, width: qr-size, alt: url), text(font: sans, size: 7pt, label))
}))

#let beside(qr, body) = if qr == none { body } else {
  grid(columns: (1fr, qr-size), column-gutter: 10pt, body, qr)
}

#let flow(..items) = if items.pos().len() > 0 {
  par(leading: 0.9em, items.pos().map(box).join(h(1.6em, weak: true) + sym.zws))
}

#let readout(..parts) = {
  set text(font: sans, size: 8.5pt)
  set par(leading: 0.5em)
  parts.pos().filter(it => it != []).join(linebreak())
}

#let chart-row(charts, widths) = grid(
  columns: widths,
  column-gutter: gap,
  row-gutter: 4pt,
  ..charts.map(chart => text(size: 8pt, chart.title)),
  ..charts.map(chart => image(chart.path, width: 100%, alt: chart.alt)),
)

// The charts share one scale. The text goes beside the last row if it fits there.
#let demo-layout(charts, body) = layout(size => {
  let widths = charts.map(chart => measure(image(chart.path)).width)
  let fit(count) = calc.min(
    max-chart-scale,
    (size.width - gap * count) / calc.max(..widths.chunks(count).map(array.sum)),
  )
  let counts = range(1, charts.len() + 1)
  let count = counts.filter(count => count == 1 or fit(count) >= min-chart-scale).last()
  let row-widths = widths.map(width => width * fit(count)).chunks(count)
  let (..rows, last-row) = charts.chunks(count).zip(row-widths).map(row => chart-row(..row))
  rows.join()
  let last-width = row-widths.last().sum() + gap * row-widths.last().len()
  if size.width - last-width > 5cm {
    grid(columns: (last-width, 1fr), column-gutter: gap, last-row, body)
  } else {
    last-row + body
  }
})

#let demo(title, body, ..charts, qr: none) = keep-together(stroke: border, radius: 3pt, inset: 8pt, {
  box-title(title)
  set text(font: sans, size: 9pt)
  set par(spacing: 0.8em)
  beside(qr, if charts.pos().len() > 0 { demo-layout(charts.pos(), body) } else { body })
})

#let task(title, body, qr: none) = keep-together(
  stroke: 0.8pt + tones.grey,
  radius: 3pt,
  inset: 9pt,
  beside(qr, box-title(title) + body),
)

#let choice-marker(is-round: false, is-checked: false) = box(
  width: 0.75em,
  height: 0.75em,
  baseline: 0.05em,
  radius: if is-round { 50% } else { 0% },
  stroke: 0.6pt,
  fill: if is-checked { tones.ink },
)

#let choice(marker, label, body) = block(spacing: 0.75em, {
  grid(columns: (auto, 1fr), column-gutter: 0.5em, marker + h(0.4em, weak: true) + label, body)
})

#let blank(value, character-count) = box(
  width: character-count * 0.55em,
  stroke: 0.6pt + tones.grey,
  inset: (x: 0.3em, y: 0.45em),
  hide("0") + value,
)

#let answer-field(body) = block(body)
#let hint(title, body) = small(grid(columns: 2, column-gutter: 0.6em, emph(title), body))
#let answer-lines(count) = block(above: 0pt, for _ in range(count) {
  block(width: 100%, height: 8mm, spacing: 0pt, stroke: (bottom: border))
})
