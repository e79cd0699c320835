package fakesafebrowsing

import (
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	_ "google.golang.org/protobuf/types/known/durationpb" // registers the file that the schema imports
)

// schema mirrors part of google/security/safebrowsing/v5/safebrowsing.proto, so
// that answers are encoded by the protobuf library and share no code with the client.
const schema = `
name: "safebrowsing.proto"  package: "v5"  syntax: "proto3"
dependency: "google/protobuf/duration.proto"
enum_type {
  name: "ThreatType"
  value {name: "THREAT_TYPE_UNSPECIFIED" number: 0}
  value {name: "MALWARE" number: 1}
  value {name: "SOCIAL_ENGINEERING" number: 2}
  value {name: "UNWANTED_SOFTWARE" number: 3}
  value {name: "POTENTIALLY_HARMFUL_APPLICATION" number: 4}
}
enum_type {
  name: "ThreatAttribute"
  value {name: "THREAT_ATTRIBUTE_UNSPECIFIED" number: 0}
  value {name: "CANARY" number: 1}
  value {name: "FRAME_ONLY" number: 2}
}
message_type {
  name: "SearchHashesResponse"
  field {name: "full_hashes" number: 1 label: LABEL_REPEATED type: TYPE_MESSAGE type_name: ".v5.FullHash"}
  field {name: "cache_duration" number: 2 label: LABEL_OPTIONAL type: TYPE_MESSAGE
    type_name: ".google.protobuf.Duration"}
}
message_type {
  name: "FullHash"
  field {name: "full_hash" number: 1 label: LABEL_OPTIONAL type: TYPE_BYTES}
  field {name: "full_hash_details" number: 2 label: LABEL_REPEATED type: TYPE_MESSAGE
    type_name: ".v5.FullHash.FullHashDetail"}
  nested_type {
    name: "FullHashDetail"
    field {name: "threat_type" number: 1 label: LABEL_OPTIONAL type: TYPE_ENUM type_name: ".v5.ThreatType"}
    field {name: "attributes" number: 2 label: LABEL_REPEATED type: TYPE_ENUM type_name: ".v5.ThreatAttribute"}
  }
}`

func responseDescriptor() (protoreflect.MessageDescriptor, error) {
	var description descriptorpb.FileDescriptorProto
	if err := prototext.Unmarshal([]byte(schema), &description); err != nil {
		return nil, err
	}
	file, err := protodesc.NewFile(&description, protoregistry.GlobalFiles)
	if err != nil {
		return nil, err
	}
	return file.Messages().ByName("SearchHashesResponse"), nil
}
