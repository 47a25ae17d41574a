//! The gRPC methods of the engine, and the one through which it calls a program's closures.
#![allow(missing_docs)]

pub const ENGINE_SERVICE: &str = "/pulumirpc.Engine/";
pub const LOG: &str = "/pulumirpc.Engine/Log";
pub const REQUIRE_VERSION: &str = "/pulumirpc.Engine/RequirePulumiVersion";

pub const CALL: &str = "/pulumirpc.ResourceMonitor/Call";
pub const DEPLOYMENT_INFO: &str = "/pulumirpc.ResourceMonitor/GetDeploymentInfo";
pub const EXISTS: &str = "/pulumirpc.ResourceMonitor/ExistsResource";
pub const INVOKE: &str = "/pulumirpc.ResourceMonitor/Invoke";
pub const READ: &str = "/pulumirpc.ResourceMonitor/ReadResource";
pub const REGISTER: &str = "/pulumirpc.ResourceMonitor/RegisterResource";
pub const REGISTER_OUTPUTS: &str = "/pulumirpc.ResourceMonitor/RegisterResourceOutputs";
pub const REGISTER_PACKAGE: &str = "/pulumirpc.ResourceMonitor/RegisterPackage";
pub const SHUTDOWN: &str = "/pulumirpc.ResourceMonitor/SignalAndWaitForShutdown";
pub const SUPPORTS_FEATURE: &str = "/pulumirpc.ResourceMonitor/SupportsFeature";

pub const CALLBACK: &str = "/pulumirpc.Callbacks/Invoke";
pub const REGISTER_ERROR_HOOK: &str = "/pulumirpc.ResourceMonitor/RegisterErrorHook";
pub const REGISTER_HOOK: &str = "/pulumirpc.ResourceMonitor/RegisterResourceHook";
pub const REGISTER_INVOKE_TRANSFORM: &str = "/pulumirpc.ResourceMonitor/RegisterStackInvokeTransform";
pub const REGISTER_TRANSFORM: &str = "/pulumirpc.ResourceMonitor/RegisterStackTransform";
