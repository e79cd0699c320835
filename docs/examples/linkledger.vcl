# Varnish in front of Linkledger. Run Linkledger with, for example:
#   --edge-max-age 30s --edge-purge-url http://127.0.0.1:6081
# A Location may be 8,192 bytes, which is past Varnish's default limit, so start it with:
#   varnishd -p http_resp_hdr_len=16k
# Varnish adds its client to X-Forwarded-For. If that is a TLS proxy, have it use the PROXY protocol,
# or have it drop the country headers and add --trusted-proxies 127.0.0.1.
vcl 4.1;

backend linkledger {
    .host = "127.0.0.1:8080";
    # An import in the console may take this long. The default is 60 seconds.
    .first_byte_timeout = 5m;
}

# The addresses of Linkledger's workers. If a TLS proxy in front of Varnish has one
# of them too, make it use the PROXY protocol or refuse PURGE, or anyone could purge.
acl workers {
    "127.0.0.1";
    "::1";
}

sub vcl_recv {
    if (req.method == "PURGE") {
        if (client.ip !~ workers) {
            return (synth(403));
        }
        if (req.http.Surrogate-Key !~ "^link-[A-Za-z0-9_~-]+$") {
            return (synth(400));
        }
        # By key, not by URL, so that /menu?x=1 and /menu. go with /menu.
        ban("obj.http.Surrogate-Key == " + req.http.Surrogate-Key);
        return (synth(200));
    }
    if (req.url ~ "^/(api|console)/" || (req.method != "GET" && req.method != "HEAD")) {
        return (pass);
    }
    # A redirect is the same for everyone, cookies or not.
    return (hash);
}

sub vcl_backend_response {
    # A stale redirect could outlast a takedown or an expiry.
    set beresp.grace = 0s;
    set beresp.keep = 0s;
    if (!beresp.http.Surrogate-Key) {
        # The built-in rules then mark it as not to be cached.
        set beresp.ttl = 0s;
    }
}

sub vcl_deliver {
    unset resp.http.Surrogate-Key;
}
