package accesslog

import "strings"

// field is a part of a line that is read.
type field uint8

const (
	unused field = iota
	fieldAddress
	fieldForwarded // X-Forwarded-For
	fieldScheme
	fieldHost
	fieldHostHeader // it wins over fieldHost, which CloudFront fills with its own name
	fieldDate
	fieldTime
	fieldRequest // the method, the target and perhaps the protocol
	fieldMethod
	fieldTarget // a path, with or without its query, or a whole URL
	fieldPath   // used without fieldTarget
	fieldQuery
	fieldStatus
	fieldAgent
	fieldCount
)

// fieldNames has each field's names as an nginx variable, in a W3C header and as a JSON key.
var fieldNames = map[field]string{
	fieldAddress:    "remote_addr c-ip ClientIP client_ip request.client_ip request.remote_ip proxy.clientIp",
	fieldForwarded:  "http_x_forwarded_for http_cf_connecting_ip http_x_real_ip x-forwarded-for",
	fieldScheme:     "scheme cs-protocol ClientRequestScheme proxy.scheme",
	fieldHost:       "host http_host server_name cs-host cs(Host) ClientRequestHost request.host domain",
	fieldHostHeader: "x-host-header proxy.host",
	fieldDate:       "date",
	fieldTime:       "time time_local time_iso8601 msec ts timestamp @timestamp unixtime EdgeStartTimestamp proxy.timestamp",
	fieldRequest:    "request",
	fieldMethod:     "method request_method cs-method ClientRequestMethod request.method proxy.method",
	fieldTarget:     "request_uri url ClientRequestURI request.uri proxy.path",
	fieldPath:       "uri document_uri cs-uri-stem ClientRequestPath",
	fieldQuery:      "args query_string cs-uri-query uri_param",
	fieldStatus:     "status sc-status EdgeResponseStatus status_code return_code proxy.statusCode",
	fieldAgent:      "http_user_agent user_agent cs(User-Agent) ClientRequestUserAgent request.headers.User-Agent proxy.userAgent",
}

// fieldsByName has each name as written and in lower case.
var fieldsByName = func() map[string]field {
	fields := map[string]field{}
	for field, names := range fieldNames {
		for name := range strings.FieldsSeq(names) {
			fields[name], fields[strings.ToLower(name)] = field, field
		}
	}
	return fields
}()

// nestedObjects are the JSON objects that hold fields.
var nestedObjects = map[string]bool{"request": true, "request.headers": true, "proxy": true}

const (
	commonFormat   = `$remote_addr - $remote_user [$time_local] "$request" $status $bytes`
	combinedFormat = commonFormat + ` "$http_referer" "$http_user_agent"`
)

// builtInFormats are tried in this order. A line may go on after its format ends.
// The last two are known only so that a log without User-Agents is refused for that reason.
var builtInFormats = []string{
	combinedFormat,
	`$host ` + combinedFormat,
	`[$time_local] $remote_addr $proxy $time_taken "$http_referer" "$request" $status $received $sent $cache "$http_user_agent"`, // Aliyun CDN
	commonFormat,
	`$host ` + commonFormat,
}
