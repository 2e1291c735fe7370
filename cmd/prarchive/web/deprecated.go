package web

// Plot is a chart.
//
// Deprecated: No function takes or gives one. The type remains for programs that name it.
type Plot struct {
	Title      string
	Lines      []plotLine
	Stems      bool
	Across, Up []tick
}

type plotLine struct {
	Name, Path string
	Dots       []dot
}

type dot struct {
	X, Y float64
	Tip  string
}

type tick struct {
	At    float64
	Label string
	Minor bool
}
