package domain

import "strings"

// EvidenceSafeBrowsing is the kind of the evidence that comes from Google Safe Browsing.
const EvidenceSafeBrowsing = "safebrowsing"

// An Advisory is what a source's terms ask to be shown with every warning that rests on it.
type Advisory struct {
	// Notice says that the warning may be wrong.
	Notice string
	// Links credit the source, and say where to learn more.
	Links []AdvisoryLink
}

// An AdvisoryLink is a page that an Advisory points to.
type AdvisoryLink struct{ Text, URL string }

// Advisory is nil unless the evidence is Google's. Its terms forbid crediting it with any other source's warning.
func (e Evidence) Advisory() *Advisory {
	if !strings.HasPrefix(string(e), EvidenceSafeBrowsing+":") {
		return nil
	}
	return &Advisory{
		Notice: "This warning may be wrong: Google Safe Browsing can list a safe site in error, and miss a risky one.",
		Links: []AdvisoryLink{
			{"Advisory provided by Google", "https://developers.google.com/safe-browsing/v4/advisory"},
			{"Learn more about phishing", "https://www.antiphishing.org/"},
			{"About malware", "https://developers.google.com/search/docs/advanced/security/malware"},
			{"About unwanted software", "https://www.google.com/about/company/unwanted-software-policy.html"},
		},
	}
}

// Text gives the advisory as one line. It is empty for nil.
func (a *Advisory) Text() string {
	if a == nil {
		return ""
	}
	sentences := []string{a.Notice}
	for _, link := range a.Links {
		sentences = append(sentences, link.Text+" <"+link.URL+">.")
	}
	return strings.Join(sentences, " ")
}
