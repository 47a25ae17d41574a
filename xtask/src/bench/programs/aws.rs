// A web application of 25 resources in nine AWS modules.

use pulumi_aws::pulumi::{self, Archive, Context, ResourceOptions};
use pulumi_aws::{cloudwatch, dynamodb, ec2, iam, lambda, lb, rds, route53, s3};

fn main() -> std::process::ExitCode {
    pulumi::run(program)
}

fn program(ctx: &Context) -> pulumi::Result<()> {
    let port: u16 = ctx.config().get("port")?.unwrap_or(80);
    let vpc = ec2::Vpc::new(ctx, "main", ec2::VpcArgs::new().cidr_block("10.0.0.0/16").tags([("Name", "main")]));
    let gateway = ec2::InternetGateway::new(ctx, "main", ec2::InternetGatewayArgs::new().vpc_id(vpc.id()));
    let args =
        ec2::RouteTableArgs::new().vpc_id(vpc.id()).add_routes(|r| r.cidr_block("0.0.0.0/0").gateway_id(gateway.id()));
    let routes = ec2::RouteTable::new(ctx, "public", args);
    let mut subnets = Vec::new();
    for (index, zone) in ["a", "b"].into_iter().enumerate() {
        let args = ec2::SubnetArgs::new().vpc_id(vpc.id()).cidr_block(format!("10.0.{index}.0/24"));
        let subnet = ec2::Subnet::new(ctx, zone, args.availability_zone(format!("eu-west-1{zone}")));
        let args = ec2::RouteTableAssociationArgs::new().subnet_id(subnet.id()).route_table_id(routes.id());
        ec2::RouteTableAssociation::new(ctx, zone, args);
        subnets.push(subnet.id());
    }
    let http =
        ec2::SecurityGroupIngressArgs::new().protocol("tcp").from_port(port).to_port(port).cidr_blocks(["0.0.0.0/0"]);
    let web = ec2::SecurityGroup::new(ctx, "web", ec2::SecurityGroupArgs::new().vpc_id(vpc.id()).ingress([http]));

    let bucket = s3::Bucket::new(ctx, "uploads", s3::BucketArgs::new().force_destroy(true));
    let args =
        s3::BucketVersioningArgs::new().bucket(bucket.id()).with_versioning_configuration(|v| v.status("Enabled"));
    s3::BucketVersioning::new(ctx, "uploads", args);
    let args = s3::BucketPublicAccessBlockArgs::new().bucket(bucket.id()).block_public_acls(true);
    s3::BucketPublicAccessBlock::new(ctx, "uploads", args);
    let args = dynamodb::TableArgs::new().hash_key("id").add_attributes(|a| a.name("id").r#type("S"));
    let table = dynamodb::Table::new(ctx, "orders", args.billing_mode("PAY_PER_REQUEST"));
    let group = rds::SubnetGroup::new(ctx, "db", rds::SubnetGroupArgs::new().subnet_ids(&subnets));
    let args = rds::InstanceArgs::new()
        .engine("postgres")
        .instance_class(rds::InstanceType::T3Micro)
        .allocated_storage(20usize)
        .db_subnet_group_name(group.name())
        .password(ctx.config().require_secret::<String>("password")?);
    let database = rds::Instance::new(ctx, "db", args);

    let trust = pulumi::json!({
        "Version": "2012-10-17",
        "Statement": [{ "Effect": "Allow", "Action": "sts:AssumeRole", "Principal": { "Service": "lambda.amazonaws.com" } }],
    });
    let role = iam::Role::new(ctx, "api", iam::RoleArgs::new().assume_role_policy(trust));
    let arn = bucket.arn();
    let access = pulumi::json!({
        "Version": "2012-10-17",
        "Statement": [
            { "Effect": "Allow", "Action": ["s3:GetObject", "s3:PutObject"], "Resource": pulumi::format!("{arn}/*") },
            { "Effect": "Allow", "Action": "dynamodb:*", "Resource": table.arn() },
        ],
    });
    let policy = iam::RolePolicy::new(ctx, "api", iam::RolePolicyArgs::new().role(role.id()).policy(access));
    let args = iam::RolePolicyAttachmentArgs::new()
        .role(role.name())
        .policy_arn(iam::ManagedPolicy::AwsLambdaBasicExecutionRole);
    let logging = iam::RolePolicyAttachment::new(ctx, "logs", args);
    let variables = pulumi::map! {
        "TABLE" => table.name(),
        "DATABASE" => pulumi::format!("{}:{}", database.address(), database.port()),
        "STAGE" => "prod",
    };
    let args = lambda::FunctionArgs::new()
        .role(role.arn())
        .runtime(lambda::Runtime::Python3d12)
        .handler("app.handler")
        .code(Archive::file(std::path::Path::new("app")))
        .with_environment(|environment| environment.variables(variables));
    let function = lambda::Function::new_with(ctx, "api", args, ResourceOptions::new().depends_on((&policy, &logging)));
    let args = lambda::PermissionArgs::new().action("lambda:InvokeFunction").function(function.name());
    lambda::Permission::new(ctx, "balancer", args.principal("elasticloadbalancing.amazonaws.com"));
    let args = cloudwatch::LogGroupArgs::new().name(pulumi::format!("/aws/lambda/{}", function.name()));
    cloudwatch::LogGroup::new(ctx, "api", args.retention_in_days(14));
    let args = cloudwatch::MetricAlarmArgs::new()
        .comparison_operator("GreaterThanThreshold")
        .evaluation_periods(1)
        .threshold(5)
        .dimensions([("FunctionName", function.name())]);
    cloudwatch::MetricAlarm::new(ctx, "errors", args);

    let balancer =
        lb::LoadBalancer::new(ctx, "web", lb::LoadBalancerArgs::new().subnets(subnets).security_groups([web.id()]));
    let targets = lb::TargetGroup::new(ctx, "api", lb::TargetGroupArgs::new().target_type("lambda"));
    let args = lb::ListenerArgs::new()
        .load_balancer_arn(balancer.arn())
        .port(port)
        .add_default_actions(|action| action.r#type("forward").target_group_arn(targets.arn()));
    lb::Listener::new(ctx, "http", args);
    let args = route53::RecordArgs::new()
        .zone_id(ctx.config().require::<String>("zone")?)
        .name("www")
        .r#type(route53::RecordType::A)
        .add_aliases(|alias| alias.name(balancer.dns_name()).zone_id(balancer.zone_id()).evaluate_target_health(true));
    let host = route53::Record::new(ctx, "www", args).fqdn();
    ctx.export("url", pulumi::format!("http://{host}:{port}"));
    ctx.export("database", database.endpoint());
    Ok(())
}
