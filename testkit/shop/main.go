// A Pulumi provider for the engine tests, which strays from its schema in the ways that real ones do.
//
// A resource's outputs are its inputs. An Item is replaced when `shelf` changes, and takes a second to create when it is
// `slow`. A Shelf gains `meta.revision`, which is unknown in a preview. `getAisle` leaves out the required `linkedAisle`.
// Each operation that ends is added to shop.log in the project's folder.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"time"

	"github.com/pulumi/pulumi/pkg/v3/resource/provider"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/cmdutil"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

//go:embed schema.json
var schema string

type shop struct {
	rpc.UnimplementedResourceProviderServer
}

func main() {
	err := provider.Main("shop", func(*provider.HostClient) (rpc.ResourceProviderServer, error) { return shop{}, nil })
	if err != nil {
		cmdutil.ExitError(err.Error())
	}
}

func (shop) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: "1.0.0"}, nil
}

func (shop) GetSchema(context.Context, *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	return &rpc.GetSchemaResponse{Schema: schema}, nil
}

// Configure does not accept secrets, so the engine removes the marks and puts them back on outputs of the same name.
func (shop) Configure(context.Context, *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	return &rpc.ConfigureResponse{SupportsPreview: true}, nil
}

func (shop) Check(_ context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	return &rpc.CheckResponse{Inputs: request.News}, nil
}

func (shop) Diff(_ context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	before := resource.NewPropertyMapFromMap(request.OldInputs.AsMap())
	after := resource.NewPropertyMapFromMap(request.News.AsMap())
	response := &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE}
	for _, key := range before.Diff(after).ChangedKeys() {
		response.Changes = rpc.DiffResponse_DIFF_SOME
		response.Diffs = append(response.Diffs, string(key))
		if key == "shelf" {
			response.Replaces = append(response.Replaces, string(key))
		}
	}
	return response, nil
}

func (shop) Create(_ context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	response := &rpc.CreateResponse{Properties: outputs(request.Properties, request.Preview)}
	if request.Preview {
		return response, nil
	}
	if request.Properties.Fields["slow"].GetBoolValue() {
		time.Sleep(time.Second)
	}
	response.Id = request.Name + "-id"
	return response, log("create", request.Name)
}

func (shop) Read(_ context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	return &rpc.ReadResponse{Id: request.Id, Properties: request.Properties, Inputs: request.Inputs}, nil
}

func (shop) Update(_ context.Context, request *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	response := &rpc.UpdateResponse{Properties: outputs(request.News, request.Preview)}
	if request.Preview {
		return response, nil
	}
	return response, log("update", request.Name)
}

func (shop) Delete(_ context.Context, request *rpc.DeleteRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, log("delete", request.Name)
}

func (shop) Invoke(_ context.Context, request *rpc.InvokeRequest) (*rpc.InvokeResponse, error) {
	fields := map[string]any{"ids": []any{"aisle-a", "aisle-b"}}
	if request.Tok == "shop:index:getAisle" {
		fields = map[string]any{"aisleId": "aisle-" + request.Args.Fields["name"].GetStringValue()}
	}
	result, err := structpb.NewStruct(fields)
	return &rpc.InvokeResponse{Return: result}, err
}

// outputs adds the one computed value to the inputs.
func outputs(inputs *structpb.Struct, preview bool) *structpb.Struct {
	if meta := inputs.Fields["meta"].GetStructValue(); meta.GetFields() != nil {
		revision := "r1"
		if preview {
			revision = plugin.UnknownStringValue
		}
		meta.Fields["revision"] = structpb.NewStringValue(revision)
	}
	return inputs
}

func log(operation, name string) error {
	file, err := os.OpenFile("shop.log", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = fmt.Fprintln(file, operation, name)
	return err
}
