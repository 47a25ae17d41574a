//! Writes `main.tf.json` for a disk that is snapshotted twice a week. Then run `tofu init` and `tofu apply`.

use terraform_google::terraform::{self, Variable};
use terraform_google::{
    ComputeDisk, ComputeDiskArgs, ComputeDiskResourcePolicyAttachment, ComputeDiskResourcePolicyAttachmentArgs,
    ComputeResourcePolicy, ComputeResourcePolicyArgs, Provider, ProviderArgs, region_from_zone,
};

fn main() -> std::process::ExitCode {
    terraform::run("main.tf.json", |stack| {
        let project = stack.variable("project", Variable::<String>::new());
        let zone = stack.variable("zone", Variable::<String>::new().default("europe-west1-b"));
        Provider::new(stack, ProviderArgs::new().project(project).zone(zone));

        let policy = ComputeResourcePolicy::new(
            stack,
            "weekly",
            ComputeResourcePolicyArgs::new()
                .name("weekly")
                .region(region_from_zone(zone))
                .with_snapshot_schedule_policy(|policy| {
                    policy.with_retention_policy(|retention| retention.max_retention_days(30)).with_schedule(
                        |schedule| {
                            schedule.with_weekly_schedule(|week| {
                                week.add_day_of_weeks(|day| day.day("MONDAY").start_time("04:00"))
                                    .add_day_of_weeks(|day| day.day("THURSDAY").start_time("04:00"))
                            })
                        },
                    )
                }),
        );
        let disk = ComputeDisk::new(stack, "data", ComputeDiskArgs::new().name("data").size(100));
        let attachment = ComputeDiskResourcePolicyAttachmentArgs::new().name(policy.name()).disk(disk.name());
        ComputeDiskResourcePolicyAttachment::new(stack, "data", attachment);

        stack.output("policy", policy.id());
        stack.output(
            "days",
            policy.snapshot_schedule_policy().schedule().weekly_schedule().day_of_weeks().map(|day| day.day()),
        );
        Ok(())
    })
}
