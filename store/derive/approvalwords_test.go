package derive

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store/model"
)

func TestWhatATextSays(t *testing.T) {
	const head = "abc1234def5678900000000000000000000000ff"
	f := finder{heads: HeadsOf(&model.Record{Pull: model.Pull{HeadSHA: head}})}
	for want, texts := range map[string][]string{
		"ack abc1234": {
			"ACK abc123", "Looks fine.\r\n\r\nCode review ACK " + head + " - thanks", "re-utACK `abc1234`",
			"tested ack: abc1234", "**ACK** abc1234", "_ACK abc1234_",
			"crACK [abc1234](https://example.invalid)", "ACK https://github.com/o/r/pull/1/commits/" + head,
			"ACK\nabc1234", "ACK mod nits abc1234",
			"> Is it ready?\nACK abc1234", "Concept ACK and tested ACK abc1234",
			"<details><summary>reACK abc1234</summary>", "ACK commit abc1234, ~10% faster",
		},
		"ack ": {"ACK 7654321"},
		"command ": {
			"Nice.\n/lgtm", "/approve", "bors r+", "@bors r+ rollup", "bors merge", "maintainer merge",
			"@bors: r=someone",
		},
		"command abc1234": {"@bors r+ abc1234"},
		" ":               {"NACK abc1234", "Concept NACK", "/lgtm cancel", "bors r-", "r-", "/remove-approve"},
		"": {
			"ACK", "Concept ACK abc1234", "Approach ACK abc1234", "cACK abc1234", "> ACK abc1234",
			"- item\n  > ACK abc1234", "```\nACK abc1234\n```", "    ACK abc1234",
			"Write `ACK abc1234`", "~~ACK abc1234~~", "<!-- ACK abc1234 -->", "I retract my ACK abc1234",
			"I can't ACK abc1234", "ACK decade",
			"ACK. Squash abc1234 first", "go back to abc1234", "STACK abc1234", "I will /lgtm once it builds", "/lgtm?",
			"maintainer merge?", "This is not a NACK", "bors try",
		},
	} {
		for _, text := range texts {
			var got []string
			for _, s := range f.read(text) {
				got = append(got, fmt.Sprintf("%s %.7s", s.how, s.sha))
			}
			if strings.Join(got, ",") != want {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}
