package domain

// A FeedNotLoadedError means that no new destination can be judged, because a threat feed has never loaded.
// Unlike a Refusal it finds no fault with the request, which may be repeated. Its message is safe to show.
type FeedNotLoadedError struct {
	// Feed names the feed, without any key that its address holds.
	Feed string
}

func (e *FeedNotLoadedError) Error() string {
	return "new destinations cannot be checked, because threat " + e.Feed + " has not loaded yet; nothing was changed"
}
