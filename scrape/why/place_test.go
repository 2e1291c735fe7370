package why

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/git"
)

func TestPlaces(t *testing.T) {
	for text, want := range map[string]string{
		"a/b.go": "a/b.go 0 0", "a.go:3": "a.go 3 3", "a.go:3-9": "a.go 3 9", "a.go:3:14:": "a.go 3 3",
		"a.go#L3-L9": "a.go 3 9", "a.cc:Pool::get()": "a.cc 0 0 Pool::get", `C:\a.go:3`: `C:\a.go 3 3`,
		"https://github.com/o/r/blob/main/a%20b.go#L3C2-L9C4": "a b.go 3 9  o/r main",
		"a.go:0": "", "a.go:9-3": "", "a.go:3x": "", "": "", "https://github.com/o/r/pulls": "",
	} {
		p, err := ParsePlace(text)
		got := strings.TrimSpace(fmt.Sprintln(p.Path, p.First, p.Last, p.Function, p.Repo, p.Ref))
		if err == nil && got != want || err != nil && want != "" {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
}

func TestFunctions(t *testing.T) {
	for _, c := range []struct {
		name, file string
		want       git.Range
	}{
		{"get", "int get(void);\nint get_all(void) {\n}\nstatic int\nget(int a,\n    int b)\n{\n#ifdef X\n  " +
			"x;\n#endif\n}\n", git.Range{First: 5, Last: 11}},
		{"get", "func f() {\n\tget()\n}\n\n// get does.\nfunc (p *P) get() {\n\tx\n}\n", git.Range{First: 6, Last: 8}},
		{"B.get", "class A:\n  def get(s):\n    pass\nclass B:\n  def get(s):\n    a\n\n    b\n\n  def c():",
			git.Range{First: 5, Last: 8}},
		{"get", "class A {\n  void f() {\n    get(1);\n  }\n  public int get(int a) {\n    x;\n  }\n}",
			git.Range{First: 5, Last: 7}},
		{"get", "const get = async (a) => {\n  x\n};", git.Range{First: 1, Last: 3}},
		{"get", "x = get(1);\nget(2);", git.Range{}},
	} {
		if got, _ := findFunction(git.SplitLines(c.file), c.name); got != c.want {
			t.Errorf("%q gives %v", c.file, got)
		}
	}
}
