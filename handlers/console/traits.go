package console

import (
	"slices"
	"sync"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"linkledger/domain"
)

func systemChoices() []option {
	var choices []option
	for _, system := range domain.OperatingSystems() {
		choices = append(choices, option{Value: string(system), Label: system.Name()})
	}
	return choices
}

func deviceChoices() []option {
	var choices []option
	for _, device := range domain.Devices() {
		choices = append(choices, option{Value: string(device), Label: capitalise(device.Name())})
	}
	return choices
}

// countryChoices gives every country that a target can name, by its name in English.
var countryChoices = sync.OnceValue(func() []option {
	var choices []option
	for first := 'A'; first <= 'Z'; first++ {
		for second := 'A'; second <= 'Z'; second++ {
			traits, err := domain.TraitsText{Country: string([]rune{first, second})}.Parse("")
			if err == nil {
				choices = append(choices, option{Value: string(traits.Country), Label: traits.Country.Name()})
			}
		}
	}
	order := collate.New(language.English)
	slices.SortFunc(choices, func(a, b option) int { return order.CompareString(a.Label, b.Label) })
	return choices
})
