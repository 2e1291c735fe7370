package draw_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/cmd/prarchive/web/draw"
	"github.com/prarchive/prarchive/store/story"
)

func TestColoursLeaveTheCodeAsItIs(t *testing.T) {
	got := draw.Code("a/b.c", story.Numbered("@@ -1,2 +1,2 @@\n-/* <i>\n+int a;\n b\u202e */\n"))
	want := []string{"@@ -1,2 +1,2 @@", `<span class="comment">/* &lt;i&gt;</span>`,
		`<span class="keyword">int</span> a;`}
	if !slices.Equal(got[:3], want) || !strings.Contains(got[3], "<mark>U+202E</mark>") {
		t.Errorf("got %q", got)
	}
}
