//! Sets up QUIC and TLS.
//!
//! Each program makes itself a key, and is named by the hash of its certificate. TLS proves that a peer holds the
//! key behind its name. No authority vouches for it: whether it belongs in the room is up to the code.

use std::net::UdpSocket;
use std::sync::Arc;
use std::time::Duration;

use quinn::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn::{
    ClientConfig, Connection, Endpoint, EndpointConfig, ServerConfig, TokioRuntime, TransportConfig,
};
use quinn_proto::RandomConnectionIdGenerator;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::WebPkiSupportedAlgorithms;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::{DigitallySignedStruct, DistinguishedName, SignatureScheme};
use sha2::{Digest, Sha256};

use crate::limits::QUEUE_BYTES;
use crate::{Lane, PeerId};

/// Changes whenever the proof of the code or the framing of messages does.
pub const ALPN: &[u8] = b"cerium-net/1";
/// The name in every certificate. It is never looked up or checked.
pub const SERVER_NAME: &str = "peer.invalid";

pub fn endpoint(socket: UdpSocket, alpn: &[u8]) -> Result<(Endpoint, PeerId), Box<dyn std::error::Error>> {
    let made = rcgen::generate_simple_self_signed([SERVER_NAME.to_owned()])?;
    let chain = vec![made.cert.der().clone()];
    let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
    let id = name_of(&chain[0]);
    #[allow(deprecated, reason = "it has no post-quantum key exchange, but needs only a C compiler to build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let verifier = Arc::new(AnyKeyHolder(provider.signature_verification_algorithms));

    let mut server = rustls::ServerConfig::builder_with_provider(provider.clone())
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .with_client_cert_verifier(verifier.clone())
        .with_single_cert(chain.clone(), key.clone_key())?;
    (server.alpn_protocols, server.send_tls13_tickets) = (vec![alpn.into()], 0);
    let mut server = ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(server)?));
    server.transport_config(transport()?).migration(false).max_incoming(256).incoming_buffer_size(16 << 10);

    let mut client = rustls::ClientConfig::builder_with_provider(provider)
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .dangerous()
        .with_custom_certificate_verifier(verifier)
        .with_client_auth_cert(chain, key)?;
    (client.alpn_protocols, client.resumption) = (vec![alpn.into()], rustls::client::Resumption::disabled());
    let mut client = ClientConfig::new(Arc::new(QuicClientConfig::try_from(client)?));
    client.transport_config(transport()?);

    // Every packet carries a connection id, and two bytes tell a few dozen links apart.
    let mut config = EndpointConfig::default();
    config.cid_generator(|| Box::new(RandomConnectionIdGenerator::new(2)));
    let mut endpoint = Endpoint::new(config, Some(server), socket, Arc::new(TokioRuntime))?;
    endpoint.set_default_client_config(client);
    Ok((endpoint, id))
}

fn transport() -> Result<Arc<TransportConfig>, quinn::VarIntBoundsExceeded> {
    let mut transport = TransportConfig::default();
    transport
        .max_concurrent_bidi_streams(1u8.into())
        .max_concurrent_uni_streams((Lane::ALL.len() as u8).into())
        .stream_receive_window(QUEUE_BYTES.try_into()?)
        .receive_window(QUEUE_BYTES.try_into()?)
        .send_window(QUEUE_BYTES as u64)
        .datagram_receive_buffer_size(Some(64 << 10))
        .datagram_send_buffer_size(4 << 10)
        .max_idle_timeout(Some(Duration::from_secs(20).try_into()?))
        .initial_rtt(Duration::from_millis(100))
        .mtu_discovery_config(None);
    Ok(Arc::new(transport))
}

fn name_of(certificate: &CertificateDer) -> PeerId {
    let hash = Sha256::digest(certificate);
    PeerId(std::array::from_fn(|i| hash[i]))
}

pub fn peer_of(connection: &Connection) -> Option<PeerId> {
    connection.peer_identity()?.downcast::<Vec<CertificateDer>>().ok()?.first().map(name_of)
}

/// Takes any certificate, from whoever can sign with its key.
#[derive(Debug)]
struct AnyKeyHolder(WebPkiSupportedAlgorithms);

/// The part that the two ends' traits have in common.
macro_rules! check_signatures {
    () => {
        fn verify_tls12_signature(
            &self,
            _: &[u8],
            _: &CertificateDer,
            _: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, rustls::Error> {
            Err(rustls::PeerIncompatible::Tls13RequiredForQuic.into())
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            certificate: &CertificateDer,
            signature: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, rustls::Error> {
            rustls::crypto::verify_tls13_signature(message, certificate, signature, &self.0)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            self.0.supported_schemes()
        }
    };
}

impl ServerCertVerifier for AnyKeyHolder {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    check_signatures!();
}

impl ClientCertVerifier for AnyKeyHolder {
    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: UnixTime,
    ) -> Result<ClientCertVerified, rustls::Error> {
        Ok(ClientCertVerified::assertion())
    }

    check_signatures!();
}
