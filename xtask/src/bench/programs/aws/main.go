// The program of aws.rs, on the official Go SDK: 25 resources in nine modules.
package main

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/cloudwatch"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/dynamodb"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/lambda"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/lb"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/rds"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/route53"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/s3"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

type text = pulumi.String

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		vpc := must(ec2.NewVpc(ctx, "main", &ec2.VpcArgs{CidrBlock: text("10.0.0.0/16")}))
		gateway := must(ec2.NewInternetGateway(ctx, "main", &ec2.InternetGatewayArgs{VpcId: vpc.ID()}))
		routes := must(ec2.NewRouteTable(ctx, "public", &ec2.RouteTableArgs{
			VpcId:  vpc.ID(),
			Routes: ec2.RouteTableRouteArray{ec2.RouteTableRouteArgs{CidrBlock: text("0.0.0.0/0"), GatewayId: gateway.ID()}},
		}))
		var subnets pulumi.StringArray
		for zone, block := range map[string]text{"a": "10.0.0.0/24", "b": "10.0.1.0/24"} {
			subnet := must(ec2.NewSubnet(ctx, zone, &ec2.SubnetArgs{VpcId: vpc.ID(), CidrBlock: block}))
			must(ec2.NewRouteTableAssociation(ctx, zone, &ec2.RouteTableAssociationArgs{
				SubnetId: subnet.ID(), RouteTableId: routes.ID(),
			}))
			subnets = append(subnets, subnet.ID())
		}
		web := must(ec2.NewSecurityGroup(ctx, "web", &ec2.SecurityGroupArgs{
			VpcId: vpc.ID(),
			Ingress: ec2.SecurityGroupIngressArray{
				ec2.SecurityGroupIngressArgs{Protocol: text("tcp"), FromPort: pulumi.Int(80), ToPort: pulumi.Int(80)},
			},
		}))

		bucket := must(s3.NewBucketV2(ctx, "uploads", nil))
		must(s3.NewBucketVersioningV2(ctx, "uploads", &s3.BucketVersioningV2Args{
			Bucket:                  bucket.ID(),
			VersioningConfiguration: s3.BucketVersioningV2VersioningConfigurationArgs{Status: text("Enabled")},
		}))
		must(s3.NewBucketPublicAccessBlock(ctx, "uploads", &s3.BucketPublicAccessBlockArgs{Bucket: bucket.ID()}))
		table := must(dynamodb.NewTable(ctx, "orders", &dynamodb.TableArgs{
			HashKey:    text("id"),
			Attributes: dynamodb.TableAttributeArray{dynamodb.TableAttributeArgs{Name: text("id"), Type: text("S")}},
		}))
		group := must(rds.NewSubnetGroup(ctx, "db", &rds.SubnetGroupArgs{SubnetIds: subnets}))
		database := must(rds.NewInstance(ctx, "db", &rds.InstanceArgs{
			InstanceClass:     rds.InstanceType_T3_Micro,
			DbSubnetGroupName: group.Name,
			Password:          config.RequireSecret(ctx, "password"),
		}))

		role := must(iam.NewRole(ctx, "api", &iam.RoleArgs{AssumeRolePolicy: text("{}")}))
		must(iam.NewRolePolicy(ctx, "api", &iam.RolePolicyArgs{Role: role.ID(), Policy: pulumi.JSONMarshal(bucket.Arn)}))
		must(iam.NewRolePolicyAttachment(ctx, "logs", &iam.RolePolicyAttachmentArgs{
			Role: role.Name, PolicyArn: iam.ManagedPolicyAWSLambdaBasicExecutionRole,
		}))
		function := must(lambda.NewFunction(ctx, "api", &lambda.FunctionArgs{
			Role:    role.Arn,
			Runtime: lambda.RuntimePython3d12,
			Code:    pulumi.NewFileArchive("app"),
			Environment: lambda.FunctionEnvironmentArgs{
				Variables: pulumi.StringMap{"TABLE": table.Name, "DATABASE": database.Address},
			},
		}))
		must(lambda.NewPermission(ctx, "balancer", &lambda.PermissionArgs{
			Action: text("lambda:InvokeFunction"), Function: function.Name, Principal: text("elasticloadbalancing"),
		}))
		must(cloudwatch.NewLogGroup(ctx, "api", &cloudwatch.LogGroupArgs{Name: pulumi.Sprintf("/aws/%s", function.Name)}))
		must(cloudwatch.NewMetricAlarm(ctx, "errors", &cloudwatch.MetricAlarmArgs{
			ComparisonOperator: text("GreaterThanThreshold"), EvaluationPeriods: pulumi.Int(1),
		}))

		balancer := must(lb.NewLoadBalancer(ctx, "web", &lb.LoadBalancerArgs{
			Subnets: subnets, SecurityGroups: pulumi.StringArray{web.ID()},
		}))
		targets := must(lb.NewTargetGroup(ctx, "api", &lb.TargetGroupArgs{TargetType: text("lambda")}))
		must(lb.NewListener(ctx, "http", &lb.ListenerArgs{
			LoadBalancerArn: balancer.Arn,
			DefaultActions: lb.ListenerDefaultActionArray{
				lb.ListenerDefaultActionArgs{Type: text("forward"), TargetGroupArn: targets.Arn},
			},
		}))
		record := must(route53.NewRecord(ctx, "www", &route53.RecordArgs{
			ZoneId: text(config.Require(ctx, "zone")), Name: text("www"), Type: route53.RecordTypeA,
			Aliases: route53.RecordAliasArray{
				route53.RecordAliasArgs{Name: balancer.DnsName, ZoneId: balancer.ZoneId, EvaluateTargetHealth: pulumi.Bool(true)},
			},
		}))
		ctx.Export("url", pulumi.Sprintf("http://%s", record.Fqdn))
		return nil
	})
}

func must[T any](resource T, err error) T {
	if err != nil {
		panic(err)
	}
	return resource
}
