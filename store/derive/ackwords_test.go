package derive

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store/model"
)

const exampleHead = "abc1234def5678900000000000000000000000ff"

// wantSaid holds each text, with H for the head, to what its key says. An ACK that is only spoken of says nothing.
func wantSaid(t *testing.T, examples map[string][]string) {
	t.Helper()
	words := reader{heads: HeadsOf(&model.Record{Pull: model.Pull{HeadSHA: exampleHead}})}
	names := map[act]string{withdraws: "withdraws", cancels: "cancels", offers: "offers", delegates: "delegates"}
	for want, texts := range examples {
		for _, text := range texts {
			var got []string
			for _, s := range words.read(strings.ReplaceAll(text, "$H", exampleHead[:7])) {
				said := fmt.Sprintf("%s%s %s %.7s %s", names[s.act], s.how, s.command, s.sha, s.names)
				if said = strings.Join(strings.Fields(said), " "); said != "" {
					got = append(got, said)
				}
			}
			if strings.Join(got, ",") != want {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestACKsThatAreGiven(t *testing.T) {
	wantSaid(t, map[string][]string{
		"ack abc1234": {
			"ACK abc123", "Looks fine.\r\n\r\nCode review ACK " + exampleHead + " - thanks", "re-utACK `$H`",
			"tested ack: $H", "**ACK** $H", "_ACK $H_", "crACK [$H](https://example.invalid)",
			"ACK https://github.com/o/r/pull/1/commits/" + exampleHead, "ACK\n$H", "ACK mod nits $H",
			"> Is it ready?\nACK $H", "Concept ACK and tested ACK $H", "<details><summary>reACK $H</summary>",
			"ACK commit $H, ~10% faster", "Fine now, ACK $H", "LGTM ACK $H", "Looks good to me ACK $H", "I ACK $H",
			"I built it and ACK $H", "I did not run it, but code review ACK $H", "No objections, ACK $H",
			"This is an ACK for $H", "Here's my ACK $H", "ACK $H, but why a map?", "ACK $H. Will merge tomorrow.",
			"ACK $H assuming the checks pass", "ACK ($H)", "ACK, tested $H", "Thanks for the fix! re-ACK $H",
			"ACK $H after reading the diff", "ACK $H, I have not tested it", "@ann ACK $H", "RE-ACK $H",
			"ACK $H, removed the dead code as I had asked", "ACK $H which removes the dead code",
		},
		"ack": {"ACK 7654321"},
		"word": {
			"ACK", "ack", "utACK.", "Tested ACK", "tACK, nice work", "ACK. Squash $H first", "ACK, thanks!",
			"Read it twice.\n\nCode review ACK", "re-ACK", "utACK modulo nits", "Looks good, ACK", "ACK from me",
		},
	})
}

func TestACKsThatAreNotGiven(t *testing.T) {
	wantSaid(t, map[string][]string{"": {
		// It is not of the code, or not in the writer's voice.
		"Concept ACK", "Concept ACK $H", "Approach ACK $H", "cACK $H", "> ACK $H", "- item\n  > ACK $H",
		"```\nACK $H\n```", "    ACK $H", "Write `ACK $H`", "~~ACK $H~~", "<!-- ACK $H -->",
		// It is refused or promised.
		"This is not an ACK of $H", "No ACK for $H yet", "Not ready to ACK $H", "I will ACK $H after lunch",
		"I\u2019d ACK $H with a test", "Happy to ACK $H then", "Once it builds, ACK $H", "If it builds then ACK $H",
		"ACK $H once it is squashed", "Before I ACK $H, add a test", "I will test it and ACK $H", "ACK after squash",
		"Fix that and ACK.", "Squash these, then ACK $H",
		"I want to test and ACK $H", "utACK if it builds", "I haven't given an ACK to $H", "Almost ACK $H",
		// It is asked about or reported.
		"ACK $H?", "Can I ACK $H", "Could you ACK $H", "Please ACK $H", "Has anybody given an ACK to $H",
		"Cy said ACK $H", "Cy wrote: ACK $H", `It has "ACK $H" in it`, "Cy's ACK $H is stale", "Needs ACK $H",
		"Thanks for the ACK $H", "Waiting for a second ACK on $H", "Two ACKs on $H",
		// It is another word, or means "understood".
		"The SYN-ACK is lost since $H", "SYN-ACK $H", "TCP ACK handling broke in $H", "Delayed ACK", "STACK $H",
		"go back to $H", "ACK decade", "ACK, I'll try $H later", "ACK, will do", "ACK. Will look tomorrow.",
		"ack, fixed", "utACK is not enough",
		// It is no NACK of the writer's.
		"This is not a NACK", "I disagree with your NACK", "I would NACK that other idea", "I retract my NACK",
		"Is that a NACK?", "I won't withdraw my ACK", "My ACK still stands",
	}})
}

func TestWordsThatWithdraw(t *testing.T) {
	wantSaid(t, map[string][]string{"withdraws": {
		"NACK $H", "Concept NACK", "nack", "That's a NACK from me", "I must NACK this", "Sorry, I need to NACK it",
		"I retract my ACK $H", "Withdrawing my earlier ACK.", "I take back my approval", "I take my ACK back",
		"ACK withdrawn", "My ACK no longer holds", "Please disregard my LGTM", "un-ACK $H", "I can't ACK $H",
		"I can no longer ACK this", "Retracting ACK $H", "My ACK was premature", "Changing my ACK to a NACK",
	}})
}

func TestCommands(t *testing.T) {
	wantSaid(t, map[string][]string{
		"command lgtm":    {"Nice.\n/lgtm", "/LGTM", "/lgtm no-issue"},
		"command approve": {"/approve", "/approve no-issue"},
		"command bors": {
			"bors r+", "@bors r+ rollup", "bors merge", "maintainer merge", "Good. @bors r+", "@bors p=1 r+",
			"@bors rollup r+",
		},
		"command bors abc1234": {"@bors r+ $H"},
		"command bors cy,bo":   {"@bors: r=Cy,@bo", "bors merge=cy,bo"},
		"command reviewable":   {`<img alt=":lgtm:" src="https://reviewable.io/lgtm.png"/>`},
		"offers":               {"r=me with the typo fixed", "Fine, r=me."},
		"delegates":            {"bors d+", "@bors delegate=ann"},
		"cancels lgtm":         {"/lgtm cancel", "/remove-lgtm"},
		"cancels bors":         {"bors r-", "r-", "It fails. @bors r-"},
		"withdraws":            {"/approve cancel", "/remove-approve"},
		"": {
			"I will /lgtm once it builds", "/lgtm?", "maintainer merge?", "bors try", "Type bors r+ to merge",
			"Is that r=me?", "This is not r=me", "See https://reviewable.io/lgtm.png",
		},
	})
}
