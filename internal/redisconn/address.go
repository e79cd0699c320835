package redisconn

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
)

// ErrUnknownScheme means that an address is not one of Redis at all.
var ErrUnknownScheme = errors.New("it must begin with redis://, redis+sentinel:// or redis+cluster:// (rediss for TLS)")

var errPunctuation = errors.New("punctuation in its passwords and options must be percent-encoded, such as %23 for #")

// A topology is how the servers behind an address are arranged.
type topology int

const (
	oneServer topology = iota
	sentinel
	cluster
)

// An address is a parsed URL.
type address struct {
	topology topology
	// options are those of a connection to a server that holds data.
	options *redis.Options
	// hosts are the Sentinels, or some of the cluster's nodes.
	hosts []string

	masterName, sentinelUsername, sentinelPassword string
}

// commonOptions are the options of go-redis that an address of Sentinels or of a cluster may have. Those that would
// send reads to replicas are not among them.
func commonOptions() []string {
	return []string{"client_name", "dial_timeout", "read_timeout", "write_timeout", "pool_size", "skip_verify"}
}

// parseAddress reads a URL. Its errors quote nothing that could be part of a password.
func parseAddress(text string) (parsed address, err error) {
	scheme, rest, isURL := strings.Cut(text, "://")
	if !isURL {
		return address{}, errors.New("it is not a URL such as redis://127.0.0.1:6379/0")
	}
	// net/url takes only one host, so the list of hosts is cut out first.
	authorityEnd := strings.IndexAny(rest+"/", "/?#")
	hostsStart := strings.LastIndex(rest[:authorityEnd], "@") + 1
	hosts := rest[hostsStart:authorityEnd]
	scheme = strings.ToLower(scheme)
	transport, _, _ := strings.Cut(scheme, "+")
	withoutHosts := transport + "://" + rest[:hostsStart] + "host" + rest[authorityEnd:]
	switch scheme {
	case "redis", "rediss", "unix":
		parsed, err = parseOneServer(text, hosts)
	case "redis+sentinel", "rediss+sentinel":
		parsed, err = parseSentinel(withoutHosts, hosts)
	case "redis+cluster", "rediss+cluster":
		parsed, err = parseCluster(withoutHosts, hosts)
	default:
		return address{}, ErrUnknownScheme
	}
	if err != nil && strings.Contains(rest[authorityEnd:], "@") {
		// What comes before that @, and was read as a path or an option, may be the rest of a password.
		return address{}, errPunctuation
	}
	return parsed, err
}

func parseOneServer(text, host string) (address, error) {
	if strings.Contains(host, ",") {
		return address{}, errors.New("redis:// takes one host: for several, use redis+sentinel:// or redis+cluster://")
	}
	options, err := redis.ParseURL(text)
	if invalid, ok := errors.AsType[*url.Error](err); ok {
		err = invalid.Err // The rest quotes the URL, with its password.
	}
	if err != nil {
		return address{}, fmt.Errorf("it must be a URL such as redis://127.0.0.1:6379/0: %w", err)
	}
	if options.Network == "tcp" {
		_, err = parseHosts(options.Addr, "6379")
	}
	return address{topology: oneServer, options: options}, err
}

func parseSentinel(withoutHosts, hosts string) (parsed address, err error) {
	location, query, err := splitQuery(withoutHosts)
	if err != nil {
		return address{}, err
	}
	parsed = address{
		topology:         sentinel,
		masterName:       strings.TrimPrefix(location.Path, "/"),
		sentinelUsername: query.Get("sentinel_username"),
		sentinelPassword: query.Get("sentinel_password"),
	}
	if parsed.masterName == "" || strings.ContainsAny(parsed.masterName, "/ ") {
		return address{}, errors.New("its path must be the master's name, " +
			"as in redis+sentinel://host:26379/mymaster; a database number goes after that, as ?db=1")
	}
	if parsed.sentinelUsername != "" && parsed.sentinelPassword == "" {
		return address{}, errors.New("it has sentinel_username without sentinel_password")
	}
	if parsed.hosts, err = parseHosts(hosts, "26379"); err != nil {
		return address{}, err
	}
	if err := checkOptions(query, append(commonOptions(), "db", "sentinel_username", "sentinel_password")); err != nil {
		return address{}, err
	}
	query.Del("sentinel_username")
	query.Del("sentinel_password")
	parsed.options, err = connectionOptions(location, query)
	return parsed, err
}

func parseCluster(withoutHosts, hosts string) (parsed address, err error) {
	location, query, err := splitQuery(withoutHosts)
	if err != nil {
		return address{}, err
	}
	if !slices.Contains([]string{"", "/", "/0"}, location.Path) || query.Has("db") {
		return address{}, errors.New("a cluster has only one database, so its address takes no path and no db")
	}
	parsed = address{topology: cluster}
	if parsed.hosts, err = parseHosts(hosts, "6379"); err != nil {
		return address{}, err
	}
	if err := checkOptions(query, commonOptions()); err != nil {
		return address{}, err
	}
	parsed.options, err = connectionOptions(location, query)
	return parsed, err
}

func splitQuery(text string) (*url.URL, url.Values, error) {
	location, err := url.Parse(text)
	if err != nil || strings.Contains(text, "#") {
		return nil, nil, errPunctuation
	}
	query, err := url.ParseQuery(location.RawQuery)
	if err != nil {
		return nil, nil, errPunctuation
	}
	return location, query, nil
}

// parseHosts reads a list with commas, and gives each host with its port.
func parseHosts(list, defaultPort string) ([]string, error) {
	var hosts []string
	for entry := range strings.SplitSeq(list, ",") {
		host, err := url.Parse("//" + entry)
		if err != nil {
			return nil, errors.New("each of its hosts must be a name or an address, with a number for its port")
		}
		if host.Hostname() == "" {
			return nil, errors.New("one of its hosts is empty")
		}
		port := cmp.Or(host.Port(), defaultPort)
		if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
			return nil, errors.New("a port must be a number from 1 to 65535")
		}
		hosts = append(hosts, net.JoinHostPort(host.Hostname(), port))
	}
	return hosts, nil
}

func checkOptions(query url.Values, known []string) error {
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if slices.Contains(known, name) {
			continue
		}
		problem := "the unknown option " + strconv.Quote(name)
		if query.Has("sentinel_password") {
			problem = "an unknown option, or a password with an & that is not written as %26"
		}
		return fmt.Errorf("it has %s; the options are %s", problem, strings.Join(known, ", "))
	}
	return nil
}

// connectionOptions has go-redis read the user, the password and the options, as it would for one server.
func connectionOptions(location *url.URL, query url.Values) (*redis.Options, error) {
	single := url.URL{Scheme: location.Scheme, User: location.User, Host: location.Host, RawQuery: query.Encode()}
	options, err := redis.ParseURL(single.String())
	if err == nil && options.TLSConfig != nil {
		options.TLSConfig.ServerName = "" // Each server's certificate is checked against the host that is dialled.
	}
	return options, err
}
