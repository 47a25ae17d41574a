// The program of preview.rs, on the official Go SDK and in the shapes that its generator emits.
// Its argument is the package's parameter, in base64.
package main

import (
	"encoding/base64"
	"fmt"
	"os"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

type pet struct {
	pulumi.CustomResourceState

	Keepers   pulumi.StringMapOutput `pulumi:"keepers"`
	Length    pulumi.Float64Output   `pulumi:"length"`
	Prefix    pulumi.StringPtrOutput `pulumi:"prefix"`
	Separator pulumi.StringOutput    `pulumi:"separator"`
}

type plainPetArgs struct {
	Length *float64 `pulumi:"length"`
	Prefix *string  `pulumi:"prefix"`
}

type petArgs struct {
	Length pulumi.Float64PtrInput
	Prefix pulumi.StringPtrInput
}

func (petArgs) ElementType() reflect.Type {
	return reflect.TypeOf(plainPetArgs{})
}

func program(ctx *pulumi.Context) error {
	parameter, err := base64.StdEncoding.DecodeString(os.Args[1])
	if err != nil {
		return err
	}
	random, err := ctx.RegisterPackage(&rpc.RegisterPackageRequest{
		Name:             "terraform-provider",
		Version:          "1.0.0",
		Parameterization: &rpc.Parameterization{Name: "random", Version: "0.0.0", Value: parameter},
	})
	if err != nil {
		return err
	}
	newPet := func(name string, args *petArgs) (*pet, error) {
		var made pet
		return &made, ctx.RegisterPackageResource("random:index/pet:Pet", name, args, &made, random.Ref)
	}

	first, err := newPet("first", &petArgs{})
	if err != nil {
		return err
	}
	for index := 1; index < 1000; index++ {
		args := &petArgs{Length: pulumi.Float64(3), Prefix: first.ID().ToStringOutput()}
		if _, err := newPet(fmt.Sprintf("pet-%d", index), args); err != nil {
			return err
		}
	}
	ctx.Export("first", first.ID())
	return nil
}

func main() {
	pulumi.Run(program)
}
