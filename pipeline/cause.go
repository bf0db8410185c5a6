package pipeline

// FewTests is how many failed tests a report has room to name, whatever their causes.
const FewTests = 16

// A FailureCause is the failed tests that fail for one reason, as far as the output tells.
type FailureCause struct {
	// Tests are in input order. Their numbers are consecutive.
	Tests []*Group
	// Example is the test whose detail tells most.
	Example *Group
	// Variants are a few tests whose message is not quite the example's, the rarest first.
	Variants []*Group
	// OtherPlaces are where else in the user's own code the same exception was raised.
	OtherPlaces []Place
	// Turn orders the causes for a report that cannot show all. Those that are
	// least like the ones before them come first.
	Turn int
}
