package domain

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

// Traits are what a target can ask of a visitor. Each is empty when it is not known.
type Traits struct {
	OS       OS       `json:"os,omitempty"`
	Device   Device   `json:"device,omitempty"`
	Country  Country  `json:"country,omitempty"`
	Language Language `json:"language,omitempty"`
}

type (
	// An OS is a family of operating systems.
	OS string
	// A Device is a class of device.
	Device string
	// A Country is an ISO 3166-1 code of two capitals.
	Country string
	// A Language is a BCP 47 tag in its usual spelling, such as de or de-AT.
	Language string
)

// The operating systems.
const (
	IOS     OS = "ios"
	Android OS = "android"
	Windows OS = "windows"
	MacOS   OS = "macos"
	Linux   OS = "linux"
)

// The classes of device.
const (
	Desktop Device = "desktop"
	Mobile  Device = "mobile"
	Tablet  Device = "tablet"
	TV      Device = "tv"
)

// OperatingSystems lists them all.
func OperatingSystems() []OS { return []OS{IOS, Android, Windows, MacOS, Linux} }

// Devices lists them all.
func Devices() []Device { return []Device{Mobile, Tablet, Desktop, TV} }

var (
	osNames     = map[OS]string{IOS: "iOS", Android: "Android", Windows: "Windows", MacOS: "macOS", Linux: "Linux"}
	deviceNames = map[Device]string{Desktop: "computer", Mobile: "phone", Tablet: "tablet", TV: "television"}
)

// Name is what people call it.
func (o OS) Name() string { return osNames[o] }

// Name is what people call it.
func (d Device) Name() string { return deviceNames[d] }

// Name is the country's name in English.
func (c Country) Name() string {
	region, _ := language.ParseRegion(string(c))
	return cmp.Or(display.English.Regions().Name(region), string(c))
}

// Name is the language's name in English.
func (l Language) Name() string {
	return cmp.Or(display.English.Tags().Name(language.Make(string(l))), string(l))
}

// covers reports whether another tag is this language, or a variety of it: de covers de-AT.
func (l Language) covers(other Language) bool {
	rest, found := strings.CutPrefix(string(other), string(l))
	return found && (rest == "" || rest[0] == '-')
}

// TraitsText is Traits as a person gave them.
type TraitsText struct {
	OS       string `json:"os,omitempty"`
	Device   string `json:"device,omitempty"`
	Country  string `json:"country,omitempty"`
	Language string `json:"language,omitempty"`
}

// Text gives the traits as a request would.
func (t Traits) Text() TraitsText {
	return TraitsText{
		OS:       string(t.OS),
		Device:   string(t.Device),
		Country:  string(t.Country),
		Language: string(t.Language),
	}
}

// Parse checks each trait that is given, in whichever case. Refusals have the prefix before the trait's name.
func (t TraitsText) Parse(prefix string) (Traits, error) {
	os, osErr := parseOneOf(prefix+"os", t.OS, OperatingSystems())
	device, deviceErr := parseOneOf(prefix+"device", t.Device, Devices())
	country, countryErr := parseCountry(prefix+"country", strings.TrimSpace(t.Country))
	tag, languageErr := parseLanguage(prefix+"language", strings.TrimSpace(t.Language))
	traits := Traits{OS: os, Device: device, Country: country, Language: tag}
	return traits, errors.Join(osErr, deviceErr, countryErr, languageErr)
}

func parseOneOf[T ~string](field, text string, choices []T) (T, error) {
	value := T(strings.ToLower(strings.TrimSpace(text)))
	if value != "" && !slices.Contains(choices, value) {
		return "", InvalidValue(field, "must be one of "+joined(choices, ", "))
	}
	return value, nil
}

func parseCountry(field, text string) (Country, error) {
	if text == "" {
		return "", nil
	}
	region, err := language.ParseRegion(text)
	// A code that is out of use, or that only looks right as UK does, would never match a visitor.
	current := region.Canonicalize()
	switch {
	case err != nil || !current.IsCountry() || display.English.Regions().Name(current) == "":
		return "", InvalidValue(field, "must be a country's ISO 3166 code of two letters, such as DE")
	case current.String() != strings.ToUpper(text):
		return "", InvalidValue(field, "must be a country's ISO 3166 code of two letters, such as "+current.String())
	}
	return Country(current.String()), nil
}

func parseLanguage(field, text string) (Language, error) {
	const maxLength = 35
	if text == "" {
		return "", nil
	}
	if len(text) <= maxLength {
		tag, err := language.Parse(text)
		if base, _, _ := tag.Raw(); err == nil && base.String() != "und" {
			return Language(tag.String()), nil
		}
	}
	return "", InvalidValue(field, "must be a language tag, such as de or pt-BR")
}

// PreferredLanguage gives the first choice in an Accept-Language header. It is empty if the header cannot be read.
func PreferredLanguage(header string) Language {
	// No browser sends more, and parsing is slow enough for a long header to matter.
	const maxChoices = 12
	choices := strings.SplitN(header, ",", maxChoices+1)
	tags, _, err := language.ParseAcceptLanguage(strings.Join(choices[:min(len(choices), maxChoices)], ","))
	if err != nil {
		// One tag that is not known spoils the whole list. Browsers put their first choice first.
		tags, _, _ = language.ParseAcceptLanguage(choices[0])
	}
	if len(tags) == 0 {
		return ""
	}
	return Language(tags[0].String())
}
