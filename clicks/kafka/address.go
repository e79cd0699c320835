package kafka

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"
)

const addressForm = "kafka://[USER:PASSWORD@]HOST:PORT,.../TOPIC"

var (
	// Kafka allows 249 characters, and the other topics' names are longer than this one's.
	topicPattern = regexp.MustCompile(`^[A-Za-z0-9_-][A-Za-z0-9._-]{0,199}$`)
	hostPattern  = regexp.MustCompile(`^[A-Za-z0-9._:-]+$`)
)

// An Address says where a topic is, and how to connect to its brokers.
type Address struct {
	Brokers []string
	Topic   string
	// KeyPlace is the option visitor-key, or "" without it.
	KeyPlace KeyPlace

	// security has the client's options for TLS and SASL.
	security []kgo.Opt
	hasUser  bool
}

// IsAddress reports whether a text is meant as the address of a Kafka topic. It may still be malformed.
func IsAddress(text string) bool { return strings.HasPrefix(strings.ToLower(text), "kafka") }

// ParseAddress reads an address, and the files that it names. Its errors never hold the password.
func ParseAddress(text string) (Address, error) {
	scheme, rest, _ := strings.Cut(text, "://")
	if !strings.EqualFold(scheme, "kafka") {
		return Address{}, errors.New("a Kafka address has the form " + addressForm)
	}
	user, rest, err := cutUser(rest)
	if err != nil {
		return Address{}, err
	}
	rest, query, _ := strings.Cut(rest, "?")
	hosts, topic, _ := strings.Cut(rest, "/")
	address := Address{Brokers: strings.Split(hosts, ","), Topic: topic, hasUser: user != nil}
	for i, broker := range address.Brokers {
		if !isHostAndPort(broker) {
			return Address{}, fmt.Errorf("its broker %d needs a host and a port from 1 to 65535, as in %s",
				i+1, addressForm)
		}
	}
	if !topicPattern.MatchString(topic) {
		return Address{}, errors.New("it needs a topic of up to 200 letters, digits and ._-, as in " + addressForm)
	}
	options, err := parseOptions(query)
	if err != nil {
		return Address{}, err
	}
	address.KeyPlace = KeyPlace(options.Get("visitor-key"))
	if address.KeyPlace != "" && !slices.Contains(KeyPlaces(), address.KeyPlace) {
		return Address{}, errors.New("its option visitor-key must be redis, clickhouse or folder")
	}
	address.security, err = securityOptions(user, options)
	return address, err
}

// cutUser takes everything up to the last @ for the user and password, so no part of a password is left in the rest.
func cutUser(text string) (user *url.Userinfo, rest string, err error) {
	at := strings.LastIndex(text, "@")
	if at < 0 {
		return nil, text, nil
	}
	name, password, _ := strings.Cut(text[:at], ":")
	name, nameErr := url.PathUnescape(name)
	password, passwordErr := url.PathUnescape(password)
	if cmp.Or(nameErr, passwordErr) != nil || strings.ContainsAny(text[:at], "/?#") {
		return nil, "", errors.New("the punctuation in its user name and password, and any @ in an option, " +
			"must be percent-encoded, such as %2F for /")
	}
	if name == "" || password == "" {
		return nil, "", errors.New("it needs both a user and a password, or neither, as in " + addressForm)
	}
	return url.UserPassword(name, password), text[at+1:], nil
}

func isHostAndPort(broker string) bool {
	host, portText, splitErr := net.SplitHostPort(broker)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	return splitErr == nil && portErr == nil && port > 0 && hostPattern.MatchString(host)
}

func parseOptions(query string) (url.Values, error) {
	options, err := url.ParseQuery(query)
	if err != nil {
		return nil, errors.New("its options must be NAME=VALUE, percent-encoded and joined by &")
	}
	known := []string{"sasl", "tls", "tls-ca", "tls-cert", "tls-key", "visitor-key"}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("it has the unknown option %q; the options are %s", name, strings.Join(known, ", "))
		}
		if len(options[name]) > 1 || options.Get(name) == "" {
			return nil, fmt.Errorf("its option %s needs exactly one value", name)
		}
	}
	return options, nil
}
