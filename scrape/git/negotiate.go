package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// serverHas tells which of some commits the server has. In the negotiation that begins a fetch, a server acknowledges
// each commit that the client says it has and that it has too. Git's own helper carries the request.
func (m *Mirror) serverHas(ctx context.Context, tip string, hashes []string) (there []string, err error) {
	header, err := m.remote.Header(ctx)
	if err != nil {
		return nil, err
	}
	scheme, _, _ := strings.Cut(m.remote.URL, ":")
	p, err := m.start(ctx, header, "remote-"+scheme, "origin", m.remote.URL)
	if err != nil {
		return nil, err
	}
	there, err = negotiate(p, tip, hashes)
	return there, p.abandon(err)
}

var errCannotAsk = errors.New("the server cannot be asked which commits it has")

func negotiate(p *process, tip string, hashes []string) (there []string, err error) {
	if _, err := io.WriteString(p.in, "stateless-connect git-upload-pack\n"); err != nil {
		return nil, err
	}
	if answer, err := p.out.ReadString('\n'); answer != "\n" {
		return nil, cmp.Or(err, errCannotAsk)
	}
	// Without wait-for-done, the server could go on to send a pack.
	if offers, err := readPackets(p.out, flush); !strings.Contains(strings.Join(offers, " "), "wait-for-done") {
		return nil, cmp.Or(err, errCannotAsk)
	}
	for some := range slices.Chunk(hashes, batch) {
		request := packet("command=fetch") + packet("object-format="+formatOf(tip).name) + "0001" +
			packet("wait-for-done") + packet("want "+tip)
		for _, sha := range some {
			request += packet("have " + sha)
		}
		if _, err := io.WriteString(p.in, request+"0000"); err != nil {
			return nil, err
		}
		answer, err := readPackets(p.out, endOfResponse)
		if len(answer) == 0 || answer[0] != "acknowledgments" {
			return nil, cmp.Or(err, errCannotAsk)
		}
		for _, line := range answer {
			if sha, ok := strings.CutPrefix(line, "ACK "); ok && IsHash(sha) {
				there = append(there, sha)
			}
		}
	}
	return there, nil
}

// A packet starts with its length in four digits. These lengths are marks instead.
const flush, endOfResponse = 0, 2

func packet(line string) string { return fmt.Sprintf("%04x%s\n", len(line)+5, line) }

func readPackets(r *bufio.Reader, until uint64) (lines []string, err error) {
	for digits := make([]byte, 4); ; {
		if _, err := io.ReadFull(r, digits); err != nil {
			return nil, err
		}
		length, err := strconv.ParseUint(string(digits), 16, 16)
		if err != nil || length == until {
			return lines, err
		}
		line := make([]byte, max(length, 4)-4)
		if _, err := io.ReadFull(r, line); err != nil {
			return nil, err
		}
		lines = append(lines, strings.TrimSpace(string(line)))
	}
}
