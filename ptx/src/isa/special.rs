//! Special registers.

use super::words::words;

words! {
    /// A special register with `.x`, `.y` and `.z` components.
    Dimensions {
        Tid "tid", Ntid "ntid", Ctaid "ctaid", Nctaid "nctaid", Clusterid "clusterid",
        Nclusterid "nclusterid", ClusterCtaid "cluster_ctaid", ClusterNctaid "cluster_nctaid",
    }
}

words! {
    Scalar {
        Laneid "laneid", Warpid "warpid", Nwarpid "nwarpid", Smid "smid", Nsmid "nsmid",
        Gridid "gridid", LanemaskEq "lanemask_eq", LanemaskLe "lanemask_le",
        LanemaskLt "lanemask_lt", LanemaskGe "lanemask_ge", LanemaskGt "lanemask_gt", Clock "clock",
        ClockHi "clock_hi", Clock64 "clock64", Globaltimer "globaltimer",
        GlobaltimerLo "globaltimer_lo", GlobaltimerHi "globaltimer_hi",
        TotalSmemSize "total_smem_size", AggrSmemSize "aggr_smem_size",
        DynamicSmemSize "dynamic_smem_size", ClusterCtarank "cluster_ctarank",
        ClusterNctarank "cluster_nctarank", IsExplicitCluster "is_explicit_cluster",
        GridWorkspaceHigh "envreg1", GridWorkspaceLow "envreg2",
        ReservedBegin "reserved_smem_offset_begin", ReservedEnd "reserved_smem_offset_end",
        ReservedCap "reserved_smem_offset_cap", Reserved0 "reserved_smem_offset_0",
        Reserved1 "reserved_smem_offset_1",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Special {
    Component(Dimensions, u8),
    Scalar(Scalar),
    /// A performance counter, or an environment register that has no use.
    Zero,
}

impl Special {
    /// Takes a scalar register's name without its `%`.
    pub fn scalar(name: &str) -> Option<Self> {
        let numbered = |prefix, suffix, count: u32| {
            let number = name
                .strip_prefix(prefix)?
                .strip_suffix(suffix)?
                .parse::<u32>()
                .ok()?;
            (number < count).then_some(Self::Zero)
        };
        Scalar::from_name(name)
            .map(Self::Scalar)
            .or_else(|| numbered("envreg", "", 32))
            .or_else(|| numbered("pm", "", 8))
            .or_else(|| numbered("pm", "_64", 8))
    }
}
