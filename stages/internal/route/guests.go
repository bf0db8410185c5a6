package route

import (
	"slices"

	"github.com/pith/pith/pipeline"
)

// A guest is a tool's stretch that opens while a [formats.Host] is in a test.
// Only the host's end tells whether the test started that tool, or the host had died.

const (
	// maxGuests is how many stretches one host can withdraw.
	maxGuests = 10_000
	// maxNesting is how many stretches of one format may be open in a lane. More
	// are runs that were cut off one after the other.
	maxNesting = 4
)

// host returns the newest stretch that is in a test, or nil.
func (l *lane) host() *stretch {
	for _, stretch := range slices.Backward(l.stretches) {
		if stretch.isInTest() {
			return stretch
		}
	}
	return nil
}

// mayOpen reports whether the format has no open stretch but those that are in a test.
func (l *lane) mayOpen(plugin *plugin) bool {
	isInTheWay := func(s *stretch) bool { return s.plugin == plugin && !s.isInTest() }
	return !slices.ContainsFunc(l.stretches, isInTheWay) && !slices.ContainsFunc(l.untrusted, isInTheWay)
}

// hostFor returns the stretch whose guest a new one of that format would be, or nil.
func (l *lane) hostFor(plugin *plugin) *stretch {
	host := l.host()
	if host == nil || !plugin.mayBeGuest() || len(host.guests) >= maxGuests {
		return nil
	}
	return host
}

func (p *plugin) mayBeGuest() bool {
	return !p.format.Untrusted && (p.isTestRunner() || p.tool.Family == pipeline.Build)
}

// sendFromGuest leaves it to the host to say that the output was cut off, since that cannot be withdrawn.
func (r *router) sendFromGuest(record *pipeline.Record) {
	if record.Body == nil || record.Event != pipeline.CutOff {
		r.send(record)
	}
}

// admit makes the guest's records a round, which is what the later stages can withdraw.
func (s *stretch) admit(guest *stretch) {
	guest.out.StartOver()
	s.guests = append(s.guests, guest)
}

// limitNesting makes room for a further stretch of a format.
func (r *router) limitNesting(lane *lane, plugin *plugin) {
	if len(lane.stretches) < maxNesting {
		return
	}
	same := slices.DeleteFunc(slices.Clone(lane.stretches), func(s *stretch) bool { return s.plugin != plugin })
	if len(same) >= maxNesting {
		r.close(lane, same[0])
	}
}

// withdrawGuests takes back what the tools within a finished host's tests have reported.
func (r *router) withdrawGuests(lane *lane, host *stretch) {
	for _, guest := range host.guests {
		r.close(lane, guest)
		r.withdrawGuests(lane, guest)
		guest.out.Withdraw()
	}
	host.guests = nil
}

func (s *stretch) isInTest() bool {
	defer s.plugin.recoverPanic()
	return s.host != nil && s.host.InTest()
}

func (s *stretch) hasFinished() bool {
	defer s.plugin.recoverPanic()
	return s.host != nil && s.host.Finished()
}
